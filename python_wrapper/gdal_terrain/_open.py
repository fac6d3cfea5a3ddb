"""gdal_terrain.open. It is apart from _scene.py so that importing the package does not import xarray."""

import os
from typing import TYPE_CHECKING, Any

from ._words import word_of

if TYPE_CHECKING:
    from xarray import DataArray

    from ._types import PathName


def open(name: "PathName" = "TERRAIN:", *, chunks: Any = None, **keys: object) -> "DataArray":
    """Open a TERRAIN: string or a .terrain file as a lazy, georeferenced DataArray.

    Cells are made only when they are read, and are those that the GDAL driver gives.

    Parameters
    ----------
    name : str or path
        The string, or the file that holds one.
    chunks : int, tuple, dict or "auto"
        Gives a Dask array with these chunks, in rows and columns.
    **keys
        Keywords of `generate` that describe the terrain or its grid. They win over those in the string.
    """
    from ._scene import open_lazily

    options = (f"{key}=".encode() + os.fsencode(word_of(value)) for key, value in keys.items() if value is not None)
    return open_lazily(os.fsencode(name), tuple(options), chunks)
