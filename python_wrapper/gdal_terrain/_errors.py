"""An exception for each status of the library, and its messages in Python's words."""

import re
from collections.abc import Collection


class TerrainError(Exception):
    """The base of every error of this package."""


class RequestError(TerrainError, ValueError):
    """A value is out of range, or options conflict."""


class UnknownOptionError(RequestError, TypeError):
    """The verb has no such keyword."""


class InputError(TerrainError, OSError, ValueError):
    """A file or an array cannot be opened, read or trusted."""


class OutputExistsError(TerrainError, FileExistsError):
    """An output exists, and overwrite=True was not given."""


class WriteError(TerrainError, OSError):
    """An output cannot be written."""


class OutOfMemoryError(TerrainError, MemoryError):
    """Memory ran out, or max_memory is too small."""


class CancelledError(TerrainError):
    """The progress function returned False."""


class TerrainWarning(UserWarning):
    """The run went on, but its result may not be what was meant."""


# By trn_status.
_KINDS = dict(enumerate((RequestError, InputError, OutputExistsError, WriteError, OutOfMemoryError, CancelledError), 1))


def of_status(status: int, message: str) -> TerrainError:
    return _KINDS.get(status, TerrainError)(message)


_MENTION = r"""(?x)
    '(?P<quoted>[^']*)'
  | --(?P<flag>[a-z][a-z0-9-]*)(?:\ (?P<value>none\b|-?\d[\d.]*(?:e[-+]?\d+)?))?
  | (?<![\w/.-])(?P<bare>[a-z]+(?:-[a-z0-9]+)+)(?![\w/-])
"""


def in_python_words(message: str, names: Collection[str], switches: Collection[str]) -> str:
    """Turns the options in a message, such as `--nodata none`, into keywords. File names stay as they are."""

    def reword(match: re.Match[str]) -> str:
        name = match["quoted"] or match["flag"] or match["bare"]
        if name not in names:
            return match[0]
        keyword = name.replace("-", "_")
        if not match["flag"]:
            return match[0].replace(name, keyword)
        value = "True" if name in switches else '"none"' if match["value"] == "none" else match["value"] or "..."
        return f"{keyword}={value}"

    return re.sub(_MENTION, reword, message)
