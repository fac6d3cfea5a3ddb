"""Python values as the text that the engine reads. It checks them; nothing here does."""

import os
from collections.abc import Mapping
from typing import Any


def word_of(value: Any) -> str | bytes:
    if isinstance(value, str):
        return value if value.isascii() else os.fsencode(value)
    if isinstance(value, int | float):
        return str(value)
    if isinstance(value, bytes | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, tuple | list):
        return "x".join(map(str, value))
    if hasattr(value, "to_wkt"):
        return str(value.to_wkt())
    if hasattr(value, "ExportToWkt"):
        return str(value.ExportToWkt(["FORMAT=WKT2_2018"]))
    # A Float32 prints as the short decimal that it stands for, which is not its value.
    return word_of(value.tolist()) if hasattr(value, "tolist") else str(value)


def items_of(value: Any) -> list[Any]:
    """The values of a key that may repeat."""
    if isinstance(value, Mapping):
        return [f"{key}={('NO', 'YES')[item] if isinstance(item, bool) else item}" for key, item in value.items()]
    return list(value) if isinstance(value, tuple | list) else [value]
