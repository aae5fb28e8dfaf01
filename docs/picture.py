"""Take a picture of `agent-hud demo`, in a private tmux server.

    picture.py BINARY OUT.png [COLUMNS [dark|light [ROWS [KEYS]]]]

Needs tmux, rich (PyPI), rsvg-convert and the font JetBrains Mono or DejaVu Sans Mono.
"""

import io
import os
import re
import subprocess
import sys
import tempfile
import time

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

# xterm's own 16 colours: the hardest case for the ansi palette.
XTERM = [(0, 0, 0), (205, 0, 0), (0, 205, 0), (205, 205, 0), (0, 0, 238), (205, 0, 205), (0, 205, 205), (229, 229, 229)]
THEMES = {
    "dark": TerminalTheme((24, 25, 30), (218, 220, 226), XTERM),
    "light": TerminalTheme((255, 255, 255), (32, 33, 36), XTERM),
}
SVG = """<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" viewBox="0 0 {width} {height}">
<style>text {{ font: {char_height}px "JetBrains Mono NL", "JetBrains Mono", "DejaVu Sans Mono", monospace;
font-variant-ligatures: none }} {styles}</style>
<rect width="{width}" height="{height}" rx="12" fill="BACKGROUND"/>
<g transform="translate({terminal_x}, 24)">{backgrounds}{matrix}</g></svg>"""


def capture(binary: str, columns: str, rows: str, theme: str, keys: str) -> str:
    """Return the screen at the demo's busiest moment, after the keys."""
    with tempfile.TemporaryDirectory() as home:
        env = {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8", "AGENT_HUD_THEME": theme}

        def tmux(*args: str) -> str:
            return subprocess.check_output(["tmux", "-f", "/dev/null", "-S", f"{home}/tmux", *args], env=env, text=True)

        tmux("new-session", "-d", "-x", columns, "-y", "50", binary, "demo")
        try:
            deadline = time.monotonic() + 60
            while not re.search("▸ Bash +Run the.* [2-4]s", tmux("capture-pane", "-p")):
                if time.monotonic() > deadline:
                    sys.exit("The demo never ran its tests on screen.")
                time.sleep(0.1)
            tmux("resize-window", "-y", rows)
            tmux("send-keys", "-l", keys)
            time.sleep(0.5)  # for the pane to draw at its new size
            return tmux("capture-pane", "-epN")
        finally:
            tmux("kill-server")


def main(binary: str, out: str, columns: str = "44", name: str = "dark", rows: str = "38", keys: str = "") -> None:
    theme = THEMES[name]
    text = Text.from_ansi(capture(binary, columns, rows, name, keys).removesuffix("\n"))
    width = max(line.cell_len for line in text.split()) + 1
    console = Console(file=io.StringIO(), record=True, width=width, color_system="truecolor")
    console.print(text, no_wrap=True)
    layout = SVG.replace("BACKGROUND", theme.background_color.hex)
    svg = console.export_svg(theme=theme, code_format=layout, font_aspect_ratio=0.6)
    subprocess.run(["rsvg-convert", "--output", out], input=svg.encode(), check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
