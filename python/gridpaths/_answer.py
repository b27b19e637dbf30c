"""Answers, whose attributes are the fields of the command's JSON."""

import json
import math
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._stored import coarsened
from ._types import Cell, FilePath
from ._warnings import warn

T = TypeVar("T")
Draw: TypeAlias = Callable[[_native.Solution, Path], list[str]]
"""Writes a picture of a solution over its map, and gives the warnings."""
Reopen: TypeAlias = Callable[[], _native.Job]
"""Opens an answer's question again, on its map as it is now."""


class _Field(Generic[T]):
    """An attribute that is made of the JSON when it is first read. It is None if that lacks it."""

    def __init__(self, convert: Callable[[Any], T], doc: str) -> None:
        self._convert, self.__doc__ = convert, doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, record: None, owner: type) -> Self: ...
    @overload
    def __get__(self, record: "Route", owner: type) -> T | Any: ...
    def __get__(self, record: "Route | None", owner: type) -> Any:
        if record is None:
            return self
        fields = record._fields
        value = self._convert(fields[self._name]) if self._name in fields else None
        record.__dict__[self._name] = value
        return value


def _number(value: float | None) -> float:
    return math.inf if value is None else float(value)


def _word(value: str | None) -> str | None:
    return value


def _cell(indices: list[int]) -> Cell:
    return tuple(indices)


def _cells(pairs: Any) -> NDArray[np.int64]:
    return np.asarray(pairs, np.int64)


def _numbers(rows: Any) -> NDArray[np.float64]:
    values = np.asarray(rows, np.float64)
    return np.where(np.isnan(values), np.inf, values)


class Edit(NamedTuple):
    """One arrow to turn: where it is, the code that it has, and the code that it needs."""

    cell: Cell
    old: int
    new: int


def _edits(edits: list[dict[str, Any]]) -> list[Edit]:
    return [Edit(_cell(edit["cell"]), edit["old"], edit["new"]) for edit in edits]


class Link(NamedTuple):
    """Two places that a network joins, in the cheaper direction, and what that costs."""

    from_id: int | str
    to_id: int | str
    cost: float


def _links(links: list[dict[str, Any]]) -> list[Link]:
    return [Link(link["from_id"], link["to_id"], _number(link["cost"])) for link in links]


def _id(value: int | str) -> int | str:
    return value


def _ids(values: list[int | str]) -> list[int | str]:
    return values


class Route:
    """A route of an answer's `front`. An attribute that does not apply is None."""

    cells = _Field(_cells, "Each (row, col) from the start to the goal, as n×2; in a volume n×3.")
    waypoints = _Field(_cells, "A few of the cells, to join by straight lines.")
    line = _Field(_numbers, 'With `moves="any"`, the route itself: fractional (row, col), as n×2.')
    points = _Field(_numbers, "The (x, y) of the line, or of the waypoints, or else of the cells.")
    steps = _Field(int, "One less than the cells.")
    length = _Field(_number, "The sum of the steps' lengths.")
    short_by = _Field(_number, "With `or_nearest`, how far from the goal it ends.")
    cost = _Field(_number, "What was minimised.")
    clearance = _Field(_number, "The least distance to a hazard along the route.")
    pinch = _Field(_cell, "The cell at which the route is tightest.")
    climb = _Field(_number, "The sum of the rises.")
    descent = _Field(_number, "The sum of the falls, from 0 up.")
    steepest = _Field(_number, "The grade of the steepest step, up or down, in percent.")

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields

    def __repr__(self) -> str:
        return f"<Route: clearance {self.clearance:g}, cost {self.cost:g}, {self.steps} steps>"


class Answer(Route):
    """The answer to a question. An attribute that does not apply is None.

    In a notebook it shows its picture. It keeps no copy of its map, so a picture shows the map as
    it is now, or the route alone once the answer has been pickled.
    """

    status = _Field(str, '"found", "no_route", or "done" if no one route was sought.')
    reason = _Field(str, "Why there is no route.")
    metric = _Field(str, "How clearance was measured.")
    moves = _Field(_id, 'The steps that were allowed: a count, or "any".')
    unit = _Field(str, 'The unit of every length: "cells", "map units", or one such as "m".')
    ground = _Field(bool, "True if lengths are measured on the ellipsoid.")
    best_clearance = _Field(_number, "The highest clearance that any route has.")
    limited_by = _Field(_word, 'What keeps that from being higher: "start", "goal" or "passage".')
    bottleneck = _Field(_number, "The worst value on the route.")
    damage = _Field(int, "What the walker loses.")
    survives = _Field(bool, "Whether at least 1 of the health is left.")
    health_left = _Field(int, "The health less the damage.")
    changes = _Field(int, "How many arrows are turned.")
    edits = _Field(_edits, "Which arrows are turned, in the route's order.")
    front = _Field(lambda it: list(map(Route, it)), "The routes, from the cheapest to the safest.")
    from_id = _Field(_id, "The place that the route starts in.")
    to_id = _Field(_id, "The place that it ends in.")
    start_moved = _Field(_number, "How far `snap` moved the start.")
    goal_moved = _Field(_number, "How far it moved the goal.")
    from_ids = _Field(_ids, "The ids of the starts of `pairs`.")
    to_ids = _Field(_ids, "The ids of its goals.")
    costs = _Field(_numbers, "The least cost from each start, by row, to each goal.")
    links = _Field(_links, "The network that joins the places.")
    warnings = _Field(lambda it: list(map(str, it)), "The warnings that were given.")

    def __init__(
        self,
        solution: _native.Solution | Callable[[], _native.Solution],
        draw: Draw | None = None,
        reopen: Reopen | None = None,
    ) -> None:
        """A `solution` that is a function is called when the answer is first read."""
        self._source, self._draw, self._reopen = solution, draw, reopen

    @cached_property
    def _solution(self) -> _native.Solution:
        return self._source() if callable(self._source) else self._source

    @cached_property
    def _fields(self) -> dict[str, Any]:  # type: ignore[override]
        solution = self._solution
        direct: dict[str, Any] = {it: solution.array(it) for it in ("cells", "points", "costs")}
        direct["bottleneck"] = solution.bottleneck
        present = {name: value for name, value in direct.items() if value is not None}
        return {**json.loads(solution.summary()), **present}

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, in which infinity is None."""
        fields: dict[str, Any] = json.loads(self._solution.json())
        return fields

    def save(self, path: FilePath) -> None:
        """Write a file, whole or not at all.

        Parameters
        ----------
        path : str or path
            Its extension is ``.png`` for the picture, ``.csv`` or ``.geojson`` for the route,
            ``.json`` for the answer, or ``.svg`` for a plot.
        """
        warn(self._save(Path(path)))

    def _save(self, path: Path) -> list[str]:
        suffix = path.suffix.lower()
        if suffix == ".json":
            return self._solution.save(path)
        if suffix != ".png":
            return self._with_routes(is_for_table=suffix == ".csv").save(path)
        if self._draw:
            return self._draw(self._with_routes(), path)
        return _native.Solution.restore(coarsened(self.__getstate__())).save(path)

    def _with_routes(self, *, is_for_table: bool = False) -> _native.Solution:
        """The solution, with any routes of many pairs that it did not keep."""
        if not (self._reopen and self._solution.omits_routes):
            return self._solution
        again = self._reopen().solve_pairs(is_for_table)
        costs = Answer(again).costs
        is_alike = np.shape(costs) == self.costs.shape
        if not (is_alike and np.allclose(costs, self.costs, rtol=1e-9, atol=0)):
            raise ValueError("the map has changed since these costs were found; ask again")
        return again

    def _encoded(self, suffix: str) -> bytes:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "answer" + suffix)
            warn(it.removeprefix(f"{path}: ") for it in self._save(path))
            return path.read_bytes()

    def _repr_png_(self) -> bytes:
        return self._encoded(".png")

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """The route as GeoJSON: in longitude and latitude if the map's CRS allows."""
        try:
            collection: dict[str, Any] = json.loads(self._encoded(".geojson"))
        except ValueError:
            raise AttributeError("only a route on a flat map has a `__geo_interface__`") from None
        return collection

    def to_geopandas(self) -> Any:
        """The features of the GeoJSON as a GeoDataFrame, in the map's own CRS."""
        import geopandas

        with tempfile.TemporaryDirectory() as folder:
            solution, path = self._with_routes(), Path(folder, "answer.geojson")
            try:
                wkt = solution.save_in_own_crs(path)
            except ValueError as error:
                # The file and the mend for its name mean nothing to the caller.
                cause = str(error).removeprefix(f"{path}: ").partition("; ")[0]
                raise ValueError(f"there is no GeoDataFrame: {cause}") from None
            return geopandas.GeoDataFrame.from_features(json.loads(path.read_bytes()), wkt)

    def __repr__(self) -> str:
        if self.cells is None:
            return f"<{self._solution.headline}>"
        start, goal = (tuple(self.cells[end].tolist()) for end in (0, -1))
        steps = "1 step" if self.steps == 1 else f"{self.steps} steps"
        return f"<{self._solution.headline}; {steps} from {start} to {goal}>"

    def __getstate__(self) -> str:
        return getattr(self, "_stored", None) or self._solution.stored()

    def __setstate__(self, state: str) -> None:
        Answer.__init__(self, _native.Solution.restore(state))
        self._stored = state


class NoRoute(Exception):
    """There is no route.

    Attributes
    ----------
    reason : str
        "start_blocked", "goal_blocked", "walled_off", "too_narrow", "too_steep" or "over_budget".
    answer : Answer
        All that is known, and the picture. Its attributes, such as `best_clearance` and `pinch`,
        are this exception's too.
    """

    def __init__(self, answer: Answer) -> None:
        super().__init__(answer)
        self.answer = answer

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(Answer, name):
            raise AttributeError(f"'NoRoute' object has no attribute {name!r}")
        return getattr(self.answer, name)

    def __str__(self) -> str:
        return self.answer._solution.headline


def delivered(
    solution: _native.Solution, draw: Draw | None = None, reopen: Reopen | None = None
) -> Answer:
    """The answer, once its warnings are given. It is raised if it has no route."""
    warn(solution.warnings)
    if solution.lacks_route:
        raise NoRoute(Answer(solution, draw))
    return Answer(solution, draw, reopen)
