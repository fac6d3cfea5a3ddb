"""Draws the gallery's pictures from the strings that its page lists under each."""

import re
from pathlib import Path

from shading import Panel, draw

DOCS = Path(__file__).parent.parent

if __name__ == "__main__":
    for section in (DOCS / "gallery.md").read_text().split("\n## ")[1:]:
        picture = re.findall(r"\]\((images/[^)]+)\)", section)[0]
        rows = re.findall(r"^\| ([^|]+) \| `(TERRAIN:[^`]+)` \|$", section, re.MULTILINE)
        draw(DOCS / picture, [Panel(title, name, tinted="sea-level" in name) for title, name in rows], 3)
