"""Spells out a function's ``**options``, for `help` and for the error that a slip gets."""

import difflib
import functools
import inspect
import re
import textwrap
import typing
from collections.abc import Callable, Collection, Sequence
from typing import Any, ParamSpec, TypeVar

from . import _native
from ._types import MapLike

P = ParamSpec("P")
R = TypeVar("R")

_SECTIONS_AFTER_OPTIONS = re.compile(r"^(?=(?:Raises|See Also|Notes|Examples)\n-)|\Z", re.MULTILINE)
_MODULE_NAMES = re.compile(r"\b(?:typing|collections\.abc|os|gridpaths\._\w+)\.")


def with_options(function: Callable[P, R]) -> Callable[P, R]:
    """Gives a function with ``**options: Unpack[T]`` a keyword and a paragraph for each of T's."""
    signature = inspect.signature(function)
    *named, rest = signature.parameters.values()
    (table,) = typing.get_args(rest.annotation)
    keywords, paragraphs = [], ["Other Parameters\n----------------"]
    for name, kind in sorted(table.__annotations__.items()):
        text = _native.help_of(name)
        keywords.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None))
        paragraphs.append(f"{name} : {_spelled(kind)}, optional\n{textwrap.indent(text, '    ')}")
    known = frozenset(parameter.name for parameter in named + keywords)

    @functools.wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        for name in kwargs.keys() - known:
            raise _unknown(function.__qualname__.removesuffix(".__init__"), name, known)
        return function(*args, **kwargs)

    # The docstring has the types, in fewer words than their annotations take.
    plain = [parameter.replace(annotation=parameter.empty) for parameter in named]
    checked.__signature__ = inspect.Signature(plain + keywords)  # type: ignore[attr-defined]
    section = "\n".join(paragraphs) + "\n\n"
    checked.__doc__ = _SECTIONS_AFTER_OPTIONS.sub(section, f"{inspect.getdoc(function)}\n\n", 1)
    return checked


def _spelled(kind: Any) -> str:
    if kind in (MapLike, MapLike | Sequence[MapLike]):
        return "map" if kind == MapLike else "map, or a list of maps"
    text = kind.__name__ if isinstance(kind, type) else str(kind)
    return "array_like" if "ndarray" in text else _MODULE_NAMES.sub("", text)


def _unknown(function: str, name: str, known: Collection[str]) -> TypeError:
    close = difflib.get_close_matches(name, known, 1)
    mend = f"did you mean `{close[0]}`?" if close else f"help({function}) lists those that it has"
    return TypeError(f"`{function}` has no option `{name}`; {mend}")
