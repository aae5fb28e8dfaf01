module agent-hud

go 1.26.8
