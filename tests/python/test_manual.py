"""The examples in docs/python.md run, in order."""

import re
import sys
from pathlib import Path

from support import read, run


def test_the_examples_run(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    run(sys.executable, "-c", "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), cwd=tmp_path)
    assert read(tmp_path / "weathered.tif").shape == (1024, 2048) and read(tmp_path / "valley.tif").shape == (667, 1000)
