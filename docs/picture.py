"""Take the manual's pictures of the real program, in a private tmux server with an empty home.

    picture.py BINARY DIRECTORY [dark|light]

The pane, the diff and the inbox show `agent-hud demo`. `usage` and `history` read transcripts that this script writes.
Needs tmux, rich (PyPI), rsvg-convert and the font JetBrains Mono or DejaVu Sans Mono.
"""

import io
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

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

# A session for each day, from today backwards: its project, branch, first prompt and number of requests.
WEEK = [
    ("web", "main", "Publish 1.4", 140),
    ("api", "router", "Split the router", 420),
    ("shop", "fix-totals", "Fix order totals", 260),
    ("api", "limits", "Add rate limits", 510),
    ("shop", "main", "Show order totals in the receipt", 330),
    ("docs", "main", "Rewrite the intro", 60),
    ("web", "search", "Add search to the catalogue", 210),
]


@dataclass
class Terminal:
    """A tmux server in which each command gets a session of its own, named after it."""

    binary: str
    home: Path
    theme: str

    def tmux(self, *args: str) -> str:
        home = str(self.home)
        env = {"HOME": home, "TMPDIR": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        env["AGENT_HUD_THEME"] = self.theme
        return subprocess.check_output(["tmux", "-f", "/dev/null", "-S", f"{home}/tmux", *args], env=env, text=True)

    def start(self, args: list[str], columns: int, rows: int, state: Path | None = None) -> None:
        size = ["-x", str(columns), "-y", str(rows)]
        env = ["-e", f"AGENT_HUD_HOME={state}"] if state else []
        # cat keeps the screen after the command has ended.
        self.tmux("new-session", "-d", "-s", args[0], *size, *env, "sh", "-c", '"$@"; cat', "sh", self.binary, *args)

    def screen(self, command: str, pattern: str) -> str:
        """Wait until the command's screen matches the pattern, and return it with its colours."""
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            screen = self.tmux("capture-pane", "-epN", "-t", command + ":")
            if re.search(pattern, Text.from_ansi(screen).plain, re.DOTALL):
                return screen.rstrip("\n")
            time.sleep(0.1)
        sys.exit(f"{command} never showed {pattern!r}:\n{screen}")


def demo_screens(terminal: Terminal) -> dict[str, str]:
    """Return the screens of the demo's busiest moment."""
    terminal.start(["demo"], 44, 38)
    pane = terminal.screen("demo", r"▸ Bash +Run the unit tests +[2-4]s")
    terminal.tmux("send-keys", "-t", "demo:", "d")
    terminal.start(["inbox"], 82, 19, state=next(terminal.home.glob("agent-hud-demo-*/state")))
    diff = terminal.screen("demo", "func Round")
    return {"pane": pane, "diff": diff, "inbox": terminal.screen("inbox", "4 need you")}


def write_week(home: Path) -> None:
    """Write the transcripts of WEEK as Claude Code would."""
    chance = random.Random(1)
    for days_ago, (project, branch, prompt, requests) in enumerate(WEEK):
        session = str(uuid.UUID(int=chance.getrandbits(128), version=4))
        began = (datetime.now(timezone.utc) - timedelta(days=days_ago)).isoformat()
        common = {"sessionId": session, "cwd": f"/home/dev/{project}", "gitBranch": branch, "timestamp": began}
        records: list[dict[str, object]] = [{"type": "user", "message": {"role": "user", "content": prompt}}]
        for n in range(requests):
            usage = {
                "input_tokens": chance.randrange(80),
                "output_tokens": chance.randrange(1600),
                "cache_read_input_tokens": chance.randrange(20_000, 200_000),
                "cache_creation_input_tokens": chance.randrange(4000),
            }
            message = {"id": f"{session}-{n}", "model": "claude-opus-5-6", "usage": usage}
            records.append({"type": "assistant", "message": message})
        path = home / ".claude" / "projects" / f"-home-dev-{project}" / f"{session}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(record | common, separators=(",", ":")) + "\n" for record in records))


def history_screens(terminal: Terminal) -> dict[str, str]:
    write_week(terminal.home)
    terminal.start(["usage", "--since", "7d"], 82, 24)
    usage = terminal.screen("usage", "Total")
    terminal.start(["history", "order", "totals"], 82, 24)
    return {"usage": usage, "history": terminal.screen("history", "--resume.*--resume")}


def draw(screen: str, theme: TerminalTheme, out: Path) -> None:
    text = Text.from_ansi(screen)
    width = max(line.cell_len for line in text.split()) + 1
    console = Console(file=io.StringIO(), record=True, width=width, color_system="truecolor")
    console.print(text, no_wrap=True)
    layout = SVG.replace("BACKGROUND", theme.background_color.hex)
    svg = console.export_svg(theme=theme, code_format=layout, font_aspect_ratio=0.6)
    subprocess.run(["rsvg-convert", "--output", out], input=svg.encode(), check=True)


def main(binary: str, directory: str, theme: str = "dark") -> None:
    # The demo may still be removing its own files when the server has gone.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        terminal = Terminal(os.path.abspath(binary), Path(home), theme)
        try:
            screens = demo_screens(terminal) | history_screens(terminal)
        finally:
            terminal.tmux("kill-server")
    for name, screen in screens.items():
        draw(screen, THEMES[theme], Path(directory, name + ".png"))


if __name__ == "__main__":
    main(*sys.argv[1:])
