"""What passes between Python and the engine with an array."""

from math import nan
from typing import Any, NamedTuple

Window = tuple[int, int, int, int]
UNPLACED = (0.0, 1.0, 0.0, 0.0, 0.0, 1.0)


class Layer(NamedTuple):
    """An input. `cells` is an array, or a function that gives the cells of a window."""

    name: str
    cells: Any
    shape: tuple[int, int]
    dtype: str
    crs: str | None = None
    transform: tuple[float, ...] = UNPLACED
    unit: str | None = None
    nodata: float = nan
    scale: float = 1.0
    offset: float = 0.0


class Form(NamedTuple):
    """What the engine says of an output."""

    shape: tuple[int, int]
    dtype: str
    crs: str | None
    transform: tuple[float, ...]
    unit: str | None
    nodata: float
    recipe: str
    in_degrees: bool
