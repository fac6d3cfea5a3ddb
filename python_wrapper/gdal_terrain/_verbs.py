"""A function for each verb in the engine's table. `./dev regenerate` writes their types to _verbs.pyi."""

from collections.abc import Callable
from inspect import Parameter, Signature
from typing import Any

from . import _manual
from ._call import call
from ._table import VERBS, Verb


def _signature(verb: Verb) -> Signature:
    parameters = [
        Parameter(
            entry.name,
            Parameter.POSITIONAL_OR_KEYWORD,
            default=None if option.role == "output" else Parameter.empty,
            annotation=entry.annotation,
        )
        for option, entry in zip(verb.positional, _manual.positionals(verb), strict=True)
    ]
    parameters += [
        Parameter(entry.name, Parameter.KEYWORD_ONLY, default=entry.default, annotation=entry.annotation)
        for entry in _manual.keywords(verb)
    ]
    return Signature(parameters)


def _function(verb: Verb) -> Callable[..., Any]:
    # Taking only the keywords that were given costs less than binding dozens of defaults.
    def function(*values: Any, **options: Any) -> Any:
        return call(verb, values, options)

    function.__name__ = function.__qualname__ = verb.function
    function.__module__ = "gdal_terrain"
    function.__doc__ = _manual.docstring(verb)
    vars(function)["__signature__"] = _signature(verb)
    return function


globals().update({verb.function: _function(verb) for verb in VERBS.values()})
__all__ = [verb.function for verb in VERBS.values()]
