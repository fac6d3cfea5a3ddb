"""A call of a verb: its arguments go to the engine, and its results come back as the kind of its input."""

import json
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from . import _engine
from ._errors import RequestError, TerrainError, TerrainWarning, UnknownOptionError, in_python_words
from ._layers import UNPLACED, Form, Layer
from ._table import Option, Verb
from ._words import items_of, word_of

Kind = TypeVar("Kind")
# From a warning up to the code that called the verb.
_CALLER = 4


class Results(Generic[Kind]):
    """Each output of a run, as the attribute that is named like its keyword, and the run's `report`."""

    report: dict[str, Any]

    def __init__(self, outputs: dict[str, Kind], report: dict[str, Any]) -> None:
        vars(self).update(outputs, report=report)

    def __getattr__(self, name: str) -> Kind:
        raise AttributeError(f"the run has no result {name!r}; it has {', '.join(vars(self))}")

    def __repr__(self) -> str:
        return f"<Results: {', '.join(vars(self))}>"


def _is_labelled(value: object) -> bool:
    return "xarray" in sys.modules and isinstance(value, sys.modules["xarray"].DataArray)


def is_lazy(layer: Layer) -> bool:
    return hasattr(layer.cells, "__dask_graph__")


class Request:
    """The arguments of a call, sorted by where they go."""

    __slots__ = ("files", "kept", "layers", "source", "words")

    def __init__(self) -> None:
        self.words: list[str | bytes] = []
        self.layers: list[Layer] = []
        self.kept: dict[str, str] = {}  # the name that each output in memory is lent under, by keyword
        self.files: dict[str, Any] = {}
        self.source: Any = None  # the array of the first layer

    def is_led_by_array(self, verb: Verb) -> bool:
        """Whether the first layer gives the grid, and so the kind of the results."""
        return bool(self.layers) and (not verb.inputs or self.layers[0].name.startswith(f"<{verb.inputs[0].keyword}"))

    def add_input(self, option: Option, value: Any, band: int | None) -> None:
        several = isinstance(value, list | tuple)
        for index, item in enumerate(value if several else [value]):
            if isinstance(item, str | bytes | os.PathLike):
                self.words += (option.name, word_of(item))
                continue
            name = f"<{option.keyword}[{index}]>" if several else f"<{option.keyword}>"
            self.layers.append(_layer_of(name, item, band, self.source))
            self.words += (option.name, name)
            self.source = item if self.source is None else self.source

    def add_output(self, option: Option, value: Any) -> None:
        if value is True and option.is_raster:
            name = self.kept[option.keyword] = f"<{option.keyword}>"
            self.words += (option.name, name)
        elif isinstance(value, str | bytes | os.PathLike):
            self.files[option.keyword] = _path_of(os.fsdecode(value))
            self.words += (option.name, word_of(value))
        elif value is not False:
            raise TypeError(f"{option.keyword} must be a path, not {type(value).__name__}")


def _path_of(name: str) -> Path | str:
    """A Path would drop the second slash of /vsizip//folder/file.zip."""
    return name if name.startswith("/vsi") and "//" in name else Path(name)


def _layer_of(name: str, value: Any, band: int | None, first: Any) -> Layer:
    if _is_labelled(value):
        from . import _labelled

        return _labelled.layer_of(name, value, band)
    if not hasattr(value, "__array__"):
        raise TypeError(f"{name[1:-1]} must be a path, a NumPy array or a DataArray, not {type(value).__name__}")
    from . import _arrays

    if _is_labelled(first):
        from . import _labelled

        return _arrays.layer_of(name, _labelled.turned_like(first, _arrays.as_array(value)), band)
    return _arrays.layer_of(name, _arrays.as_array(value), band)


def _place_bare_arrays(request: Request, transform: Any, options: dict[str, Any]) -> None:
    bare = request.source is not None and not _is_labelled(request.source)
    if transform is not None:
        numbers = tuple(map(float, transform.to_gdal() if hasattr(transform, "to_gdal") else transform))
        if not bare or len(numbers) != len(UNPLACED):
            raise RequestError("transform places a NumPy array, and is an Affine or GDAL's six numbers")
        request.layers[0] = request.layers[0]._replace(transform=numbers)
    elif request.layers[0].transform == UNPLACED and options.get("res") in (None, "auto"):
        message = "the array has no cell size, so cells are taken as 1 m wide; give res=... or transform=..."
        warnings.warn(message, TerrainWarning, stacklevel=_CALLER + 1)


def _read_arguments(verb: Verb, options: dict[str, Any]) -> Request:
    request = Request()
    transform = options.pop("transform", None) if verb.takes_arrays else None
    for option in verb.inputs:
        value = options.pop(option.keyword, None)
        if value is None:
            raise TypeError(f"{verb.function}() is missing its argument {option.keyword!r}")
        # An array's band is picked here; a file's, by the engine.
        band = options.pop("band", None) if option is verb.inputs[0] and hasattr(value, "ndim") else None
        request.add_input(option, value, None if band == "auto" else band)
        if option is verb.inputs[0] and request.layers:
            _place_bare_arrays(request, transform, options)
        elif option is verb.inputs[0] and transform is not None:
            raise RequestError("transform places a NumPy array; a file has its own")
    for option in verb.outputs:
        value = options.pop(option.keyword, None)
        request.add_output(option, True if value is None else value)
    for keyword, value in options.items():
        known = verb.options.get(keyword)
        if value is None:
            continue
        if known is None or keyword in verb.simple:
            request.words += (verb.simple.get(keyword, keyword), word_of(value))
        elif known.role == "output":
            request.add_output(known, value)
        elif known.is_plain:
            request.words += [word for item in items_of(value) for word in (known.name, word_of(item))]
        else:
            request.add_input(known, value, None)
    return request


def _reworded(verb: Verb, message: str) -> str:
    options = verb.options.values()
    switches = {option.name for option in options if option.type == "flag"}
    return in_python_words(message, {option.name for option in options}, switches)


def _in_python_words(verb: Verb, error: TerrainError) -> TerrainError:
    kind = UnknownOptionError if str(error).startswith("unknown key") else type(error)
    return kind(_reworded(verb, str(error)))


def _read_report(verb: Verb, text: str) -> dict[str, Any]:
    report: dict[str, Any] = json.loads(text)
    for message in report.get("warnings", ()):
        warnings.warn(_reworded(verb, message), TerrainWarning, stacklevel=_CALLER)
    return report


def _like_source(verb: Verb, request: Request, cells: Any, form: Form) -> Any:
    from . import _arrays

    if not request.is_led_by_array(verb):
        return _arrays.with_nan(cells, form)
    if _is_labelled(request.source):
        from . import _labelled

        return _labelled.like_array(cells, form, request.source, request.layers[0], "crs" in request.words[::2])
    return _arrays.like_array(cells, form, request.source)


def _allocator() -> Callable[[tuple[int, int], str], object]:
    """A script that only passes paths never pays for importing NumPy."""
    empty: Callable[[tuple[int, int], str], object] = (sys.modules.get("numpy") or __import__("numpy")).empty
    return empty


def _run(verb: Verb, request: Request, progress: Any) -> tuple[list[tuple[Any, Any]], str | None]:
    if request.layers and any(map(is_lazy, request.layers)):
        from . import _chunks

        if mapped := _chunks.map_chunks(verb, request):
            return mapped
        request.layers = _chunks.load(request.layers)
    kept = tuple(request.kept.values())
    allocate = _allocator() if kept else None
    return _engine.run(verb.name, tuple(request.words), tuple(request.layers), kept, allocate, True, progress)[:2]


def call(verb: Verb, values: tuple[Any, ...], options: dict[str, Any]) -> Any:
    if values:
        if len(values) > len(verb.positional):
            raise TypeError(f"{verb.function}() takes {len(verb.positional)} positional arguments, not {len(values)}")
        for option, value in zip(verb.positional, values, strict=False):
            if option.keyword in options:
                raise TypeError(f"{verb.function}() got two values for {option.keyword!r}")
            options[option.keyword] = value
    progress, wants_report = options.pop("progress", None), options.pop("report", False)
    request = _read_arguments(verb, options)
    try:
        made, text = _run(verb, request, progress)
    except TerrainError as error:
        raise _in_python_words(verb, error) from None
    report = _read_report(verb, text) if text else {}
    outputs = request.files
    for keyword, (cells, form) in zip(request.kept, made, strict=True):
        outputs[keyword] = _like_source(verb, request, cells, Form(*form))
    if not wants_report and len(verb.outputs) == 1 and request.kept.keys() <= {verb.outputs[0].keyword}:
        return outputs[verb.outputs[0].keyword]
    if "assumptions" in report:
        report["assumptions"] = [_reworded(verb, sentence) for sentence in report["assumptions"]]
    return Results(outputs, report) if verb.outputs or request.kept else report


def call_for_cells(verb: Verb, options: dict[str, Any]) -> Any:
    """`call`, for a generator that is given only simple keywords. A small array takes microseconds to make."""
    names = verb.simple
    words: list[str | bytes] = [verb.outputs[0].name, "<output>"]
    for keyword, value in options.items():
        if value is not None:
            words += (names[keyword], str(value) if type(value) is int else word_of(value))
    try:
        made, text, _ = _engine.run(verb.name, tuple(words), (), ("<output>",), _allocator(), False, None)
    except TerrainError as error:
        raise _in_python_words(verb, error) from None
    if text:
        _read_report(verb, text)
    return made[0][0]
