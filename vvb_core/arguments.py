"""Plain errors for arguments of the wrong type, at the edge of the Python API."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import wraps
from numbers import Real
from typing import Annotated, Any, NamedTuple, ParamSpec, TypeVar, get_args, get_type_hints

from pandas import DataFrame

from vvb_core.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")


class WrongTypeError(InputError, TypeError):
    """An argument is not of a type that its function takes."""


class _Expected(NamedTuple):
    words: str
    fits: Callable[[Any], bool]


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _all(fits: Callable[[Any], bool], values: object) -> bool:
    """Whether it is a list or the like, and each of its values fits."""
    if isinstance(values, Mapping | DataFrame) or not isinstance(values, Collection):
        return False
    return all(map(fits, values))


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_value(value: object) -> bool:
    return isinstance(value, str | Real)


Location = Annotated[str | os.PathLike[str], _Expected("a path", _is_path)]
Name = Annotated[str, _Expected("text", _is_text)]
Names = Annotated[
    str | Collection[str],
    _Expected("text, or a list of texts", lambda value: _all(_is_text, value)),
]
NameMap = Annotated[
    Mapping[str, str],
    _Expected(
        "a dict from text to text",
        lambda value: isinstance(value, Mapping) and _all(_is_text, [*value, *value.values()]),
    ),
]
Values = Annotated[
    str | float | Collection[str | float],
    _Expected(
        "text, a number or a list of them",
        lambda value: _is_value(value) or _all(_is_value, value),
    ),
]
Flag = Annotated[bool, _Expected("True or False", lambda value: isinstance(value, bool))]
Number = Annotated[float, _Expected("a number", lambda value: isinstance(value, Real))]
Frame = Annotated[
    DataFrame, _Expected("a pandas DataFrame", lambda value: isinstance(value, DataFrame))
]
Tables = Annotated[
    DataFrame | str | os.PathLike[str] | Collection[str | os.PathLike[str]],
    _Expected(
        "a pandas DataFrame, a path or a list of paths",
        lambda value: isinstance(value, DataFrame) or _is_path(value) or _all(_is_path, value),
    ),
]


def listed(names: str | Iterable[str] | None) -> list[str]:
    """One name is a list of one, not of its letters."""
    return [] if names is None else [names] if isinstance(names, str) else list(names)


def checked(function: Callable[P, T]) -> Callable[P, T]:
    """Checks each argument against its annotation, which is one of this module's."""
    signature, hints = inspect.signature(function), get_type_hints(function, include_extras=True)

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        for name, given in signature.bind(*args, **kwargs).arguments.items():
            parameter = signature.parameters[name]
            if given is None and parameter.default is None:
                continue
            expected = _expected(hints[name])
            for value in given if parameter.kind is parameter.VAR_POSITIONAL else [given]:
                if not expected.fits(value):
                    raise WrongTypeError(
                        f"In {function.__name__}(), {name} must be {expected.words}, but it is of "
                        f"type {type(value).__name__}{_glimpse(value)}."
                    )
        return function(*args, **kwargs)

    return call


def _expected(hint: object) -> _Expected:
    """From `Name`, or from `Name | None`."""
    first, last = get_args(hint)[0], get_args(hint)[-1]
    return last if isinstance(last, _Expected) else _expected(first)


def _glimpse(value: object) -> str:
    return "" if value is None or isinstance(value, DataFrame) else f": {value!r:.60}"
