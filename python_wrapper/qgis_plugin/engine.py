"""Finds the gdal_terrain command and runs it. It is always a child process, so its crash is never QGIS's."""

from __future__ import annotations

import json
import os
import queue
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from osgeo import gdal

from .table import Operation

COMMAND = "gdal_terrain"
HOW_TO_INSTALL = (
    "Install gdal-terrain beside QGIS: its .deb on Debian or Ubuntu, its conda package in a conda environment, or "
    "“pip install .” in its source folder. Then restart QGIS. If it is installed in an unusual place, choose "
    "Raster > Terrain > Locate Engine."
)
SECONDS_TO_STOP = 5

Pairs = Iterable[tuple[str, str]]


class EngineError(Exception):
    """Its text is for the user."""


def series_of(version: str) -> str:
    return ".".join(version.split(".")[:2])


def failure_text(status: int, lines: list[str]) -> str:
    """Explains an exit status other than 0, given the engine's standard error."""
    for line in reversed(lines):
        if line.startswith(f"{COMMAND}: error: "):
            return line.split(": ", 2)[2]
    if status < 0:
        cause = signal.strsignal(-status)
        hint = " The system may have run out of memory." if -status == signal.SIGKILL else ""
        return f"The terrain engine stopped unexpectedly ({cause}). QGIS is not affected.{hint}"
    return f"The terrain engine failed with status {status}. {' '.join(lines[-3:])}".strip()


def _lines_or_silence(stream: IO[str]) -> Iterator[str]:
    """Each line as it comes, and an empty one whenever none has come for a moment."""
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def read() -> None:
        for line in stream:
            lines.put(line.rstrip())
        lines.put(None)

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            line = lines.get(timeout=0.05)
        except queue.Empty:
            line = ""
        if line is None:
            return
        yield line


@dataclass(frozen=True)
class Engine:
    command: Path
    version: str
    gdal_series: str
    operations: tuple[Operation, ...]

    @classmethod
    def find(cls, chosen: str = "") -> Engine:
        """The chosen command if it still exists, or else the first in the usual places."""
        # A desktop launcher's PATH often lacks the folders that pip and conda install into.
        folders = [*os.get_exec_path(), Path(sys.prefix, "bin"), Path.home() / ".local/bin", "/usr/local/bin"]
        found = shutil.which(chosen) or shutil.which(COMMAND, path=os.pathsep.join(map(str, folders)))
        if not found:
            raise EngineError(f"The terrain engine ({COMMAND}) was not found. {HOW_TO_INSTALL}")
        return cls.at(Path(found))

    @classmethod
    def at(cls, command: Path) -> Engine:
        def ask(option: str) -> str:
            answer = subprocess.run([command, option], capture_output=True, encoding="utf-8", timeout=20)
            if answer.returncode != 0:
                raise ValueError(failure_text(answer.returncode, answer.stderr.splitlines()))
            return answer.stdout

        try:
            with ThreadPoolExecutor() as pool:  # QGIS's start waits for both
                version, usage = pool.map(ask, ("--version", "--json-usage"))
            built_for = re.match(rf"{COMMAND} .*GDAL ([0-9.]+)", version)
            if not built_for:
                raise ValueError(f"it is not {COMMAND}")
            table = json.loads(usage)
            operations = tuple(Operation.parse(entry) for entry in table["operations"])
            return cls(command.absolute(), table["version"], series_of(built_for[1]), operations)
        except (OSError, ValueError, KeyError, TypeError, subprocess.TimeoutExpired) as error:
            raise EngineError(f"The terrain engine {command} does not run: {error}\n{HOW_TO_INSTALL}") from error

    @property
    def shares_gdal(self) -> bool:
        return self.gdal_series == series_of(gdal.__version__)

    def methods(self, verb: str) -> list[Operation]:
        return [operation for operation in self.operations if operation.verb == verb]

    def words(self, operation: Operation, pairs: Pairs) -> list[str]:
        method = [f"--method={operation.method}"] if operation.method else []
        return [str(self.command), operation.verb, *method, *(f"--{key}={value}" for key, value in pairs)]

    def environment(self) -> dict[str, str]:
        """QGIS's own, less the folders that an engine on another GDAL could not read."""
        foreign = () if self.shares_gdal else ("GDAL_DRIVER_PATH", "GDAL_DATA", "PROJ_DATA", "PROJ_LIB")
        return {key: value for key, value in os.environ.items() if key not in foreign}

    def run(
        self,
        operation: Operation,
        pairs: list[tuple[str, str]],
        cancelled: Callable[[], bool],
        progress: Callable[[float], object] = lambda _: None,
    ) -> dict[str, Any]:
        """Returns the report. Progress is in percent."""
        words = [*self.words(operation, pairs), "--json", "--progress"]
        with tempfile.TemporaryFile() as report:
            try:
                child = subprocess.Popen(
                    words,
                    stdin=subprocess.DEVNULL,
                    stdout=report,
                    stderr=subprocess.PIPE,
                    env=self.environment(),
                    encoding="utf-8",
                    errors="replace",
                )
            except (OSError, ValueError) as error:
                raise EngineError(f"The terrain engine could not be started: {error}") from error
            with child:
                messages = _follow(child, cancelled, progress)
            if child.returncode == 0:
                report.seek(0)
                return dict(json.loads(report.read().decode(errors="replace")))
        outputs = {row.name for row in operation.with_role("output")}
        _remove_unfinished(child.pid, [Path(value).parent for key, value in pairs if key in outputs])
        if cancelled():
            raise EngineError("Cancelled. Nothing was written.")
        raise EngineError(operation.in_dialog_words(failure_text(child.returncode, messages)))


def _follow(
    child: subprocess.Popen[str], cancelled: Callable[[], bool], progress: Callable[[float], object]
) -> list[str]:
    """Waits for the child's standard error to end, and returns the lines that were not progress."""
    assert child.stderr
    messages: list[str] = []
    asked_to_stop = None
    for line in _lines_or_silence(child.stderr):
        if done := re.fullmatch(r"progress (\d+)%", line):
            progress(float(done[1]))
        elif line:
            messages.append(line)
        if asked_to_stop is None and cancelled():
            asked_to_stop = time.monotonic()
            child.terminate()
        elif asked_to_stop is not None and time.monotonic() > asked_to_stop + SECONDS_TO_STOP:
            child.kill()
    return messages


def _remove_unfinished(process: int, folders: list[Path]) -> None:
    """An engine that crashed could not remove the folders in which it staged its outputs."""
    for folder in folders:
        for staging in folder.glob(f".terrain_{process}_*.partial"):
            shutil.rmtree(staging, ignore_errors=True)
