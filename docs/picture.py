"""Turn terminal output into a picture.

    tmux capture-pane -epN | python3 docs/picture.py out.png [dark|light]

Needs rich (PyPI), rsvg-convert and the font JetBrains Mono or DejaVu Sans Mono.
"""

import io
import subprocess
import sys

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


def main(out: str, name: str = "dark") -> None:
    theme = THEMES[name]
    text = Text.from_ansi(sys.stdin.read().removesuffix("\n"))
    width = max(line.cell_len for line in text.split()) + 1
    console = Console(file=io.StringIO(), record=True, width=width, color_system="truecolor")
    console.print(text, no_wrap=True)
    layout = SVG.replace("BACKGROUND", theme.background_color.hex)
    svg = console.export_svg(theme=theme, code_format=layout, font_aspect_ratio=0.6)
    subprocess.run(["rsvg-convert", "--output", out], input=svg.encode(), check=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
