"""Writes every file that comes from the table of operations. With --check, lists those that are out of date."""

import json
import subprocess
import sys
from pathlib import Path

from gdal_terrain._table import verbs_of
from python_stub import stub
from reference_pages import pages

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = Path("docs/reference")


def expected_files(usage: str) -> dict[Path, str]:
    verbs = list(verbs_of(json.loads(usage)["operations"]).values())
    return {
        Path("metadata/operations.json"): usage,
        Path("python_wrapper/gdal_terrain/_verbs.pyi"): stub(verbs),
        **{REFERENCE / name: text for name, text in pages(verbs).items()},
    }


def drifted(root: Path, files: dict[Path, str]) -> list[Path]:
    """The files that are missing or differ, and the pages of verbs that are gone."""
    present = {path.relative_to(root) for path in (root / REFERENCE).glob("*.md")}
    held = {path: (root / path).read_text("utf-8") for path in present | set(files) if (root / path).exists()}
    return sorted(path for path in held.keys() | files.keys() if held.get(path) != files.get(path))


def rewrite(root: Path, files: dict[Path, str]) -> None:
    for path in drifted(root, files):
        print("writing" if path in files else "removing", path)
        if path in files:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(files[path], "utf-8")
        else:
            (root / path).unlink()


def main() -> None:
    files = expected_files(subprocess.check_output(["gdal_terrain", "--json-usage"], encoding="utf-8"))
    if "--check" not in sys.argv:
        rewrite(ROOT, files)
    elif stale := drifted(ROOT, files):
        sys.exit(f"out of date, so run ./dev regenerate: {', '.join(map(str, stale))}")


if __name__ == "__main__":
    main()
