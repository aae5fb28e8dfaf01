# `make dist` runs this. It publishes nothing.
version: 2
project_name: agent-hud
snapshot:
  version_template: "{{ .Env.VERSION }}"
builds:
  - &program
    id: agent-hud
    binary: agent-hud
    main: .
    env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["{{ .Env.LINK }}"]
  - <<: *program
    id: agent-hud-hook
    binary: agent-hud-hook
    main: ./cmd/agent-hud-hook
archives:
  - files:
      - README.md
      - CHANGELOG.md
      - docs/*.md
      - docs/*.png
      - guidance/*.md
      - { src: hud/diff/LICENSE.chroma, strip_parent: true }
      - { src: session/mask/LICENSE.gitleaks, strip_parent: true }
      - { src: session/price/LICENSE.pi-ai, strip_parent: true }
      - { src: bin/share, dst: share }
nfpms:
  - formats: [deb]
    maintainer: agent-hud maintainers
    description: A side pane for people who work with coding agents
    section: devel
    recommends: [git, tmux]
    contents:
      - { src: bin/share/man/man1/*, dst: /usr/share/man/man1 }
      - { src: bin/share/bash-completion/completions/agent-hud, dst: /usr/share/bash-completion/completions/agent-hud }
      - { src: bin/share/zsh/site-functions/_agent-hud, dst: /usr/share/zsh/vendor-completions/_agent-hud }
      - { src: bin/share/fish/vendor_completions.d/agent-hud.fish, dst: /usr/share/fish/vendor_completions.d/agent-hud.fish }
      - { src: README.md, dst: /usr/share/doc/agent-hud/README.md }
      - { src: hud/diff/LICENSE.chroma, dst: /usr/share/doc/agent-hud/LICENSE.chroma }
      - { src: session/mask/LICENSE.gitleaks, dst: /usr/share/doc/agent-hud/LICENSE.gitleaks }
      - { src: session/price/LICENSE.pi-ai, dst: /usr/share/doc/agent-hud/LICENSE.pi-ai }
      - { src: docs/*.md, dst: /usr/share/doc/agent-hud/docs }
      - { src: docs/*.png, dst: /usr/share/doc/agent-hud/docs }
      - { src: guidance/*.md, dst: /usr/share/doc/agent-hud/guidance }
checksum:
  name_template: checksums.txt
