"""The questions whose answer is a route."""

from collections.abc import Mapping
from functools import partial
from typing import Any, Unpack

from ._answer import Answer, delivered
from ._options import (
    ArrowsOptions,
    BottleneckOptions,
    RouteOptions,
    SafestOptions,
    TradeoffOptions,
    WalkOptions,
)
from ._request import Question, Request, draw
from ._signature import with_options
from ._types import Cells, MapLike


@with_options
def safest(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[SafestOptions],
) -> Answer:
    """Find the route that stays farthest from every hazard, and of those the cheapest.

    It crosses a hazard, with a clearance of 0, only if every route must.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Its values that are not 0 are the hazards, unless others are named.
    start, goal : (row, col), optional
        The ends. They default to the top left and the bottom right.

    Returns
    -------
    Answer
        The route, with `best_clearance`, `limited_by` and `pinch`.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> safest([[0, 0, 1], [0, 0, 0], [0, 0, 0]]).clearance
    2.0
    """
    return _ask("safest", map, {"start": start, "goal": goal, **options})


@with_options
def route(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[RouteOptions],
) -> Answer:
    """Find the cheapest route that touches no hazard. With no rates, that is the shortest.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Its values that are not 0 are the hazards, unless others are named.
    start, goal : (row, col) or a sequence of them, optional
        The ends, of which the best pair is taken. They default to the top left and the bottom
        right.

    Returns
    -------
    Answer
        The route, with `cost`.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> route([[0, 1, 0], [0, 0, 0]], goal=(0, 2)).cells.tolist()
    [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]
    """
    return _ask("route", map, {"start": start, "goal": goal, **options})


@with_options
def cheapest(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[RouteOptions],
) -> Answer:
    """Find the cheapest route over a map of rates.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        What a unit of length costs in each cell. NaN and infinity are walls.
    start, goal : (row, col) or a sequence of them, optional
        The ends, of which the best pair is taken. They default to the top left and the bottom
        right.

    Returns
    -------
    Answer
        The route, with `cost`.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> cheapest([[1, 3, 1], [1, 5, 1], [4, 2, 1]]).cost
    6.0
    """
    return _ask("cheapest", map, {"start": start, "goal": goal, **options})


@with_options
def tradeoff(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[TradeoffOptions],
) -> Answer:
    """Find every route worth considering, from the cheapest to the safest.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Its values that are not 0 are the hazards, unless others are named.
    start, goal : (row, col), optional
        The ends. They default to the top left and the bottom right.

    Returns
    -------
    Answer
        Its `front` is the exact Pareto front: each route is clearer and dearer than the last.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> front = tradeoff([[0, 0, 1, 0, 0], [0] * 5, [0] * 5], (1, 0), (1, 4)).front
    >>> [(route.clearance, route.cost) for route in front]
    [(1.0, 4.0), (2.0, 6.0)]
    """
    return _ask("tradeoff", map, {"start": start, "goal": goal, **options})


@with_options
def walk(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[WalkOptions],
) -> Answer:
    """Find the route that takes the least damage, and of those the shortest.

    Every cell on it hurts, the ends included. A walker who dies is an answer too.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Each cell's damage, a whole number. If hazards are named, those do 1 and no others hurt.
    start, goal : (row, col), optional
        The ends. They default to the top left and the bottom right.

    Returns
    -------
    Answer
        The route, with `damage` and, with `health`, `survives` and `health_left`.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> walk([[0, 1, 0], [1, 1, 1], [1, 1, 0]], health=3).health_left
    1
    """
    return _ask("walk", map, {"start": start, "goal": goal, **options})


@with_options
def arrows(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[ArrowsOptions],
) -> Answer:
    """Find the fewest arrows to turn so that following them leads from the start to the goal.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Each cell's arrow, as one of the `codes`.
    start, goal : (row, col), optional
        The ends. They default to the top left and the bottom right.

    Returns
    -------
    Answer
        The route, with `changes` and `edits`.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> arrows([[1, 2], [4, 3]]).edits
    [Edit(cell=(0, 1), old=2, new=3)]
    """
    return _ask("arrows", map, {"start": start, "goal": goal, **options})


@with_options
def bottleneck(
    map: MapLike,
    start: Cells | None = None,
    goal: Cells | None = None,
    **options: Unpack[BottleneckOptions],
) -> Answer:
    """Find the route whose lowest value is highest, and of those the shortest.

    Parameters
    ----------
    map : array_like, DataArray, Map or path
        Any numbers, such as depths or heights.
    start, goal : (row, col), optional
        The ends. They default to the top left and the bottom right.

    Returns
    -------
    Answer
        The route, with `bottleneck` and `pinch`.

    Raises
    ------
    NoRoute
        With the `reason`.

    Examples
    --------
    >>> bottleneck([[5, 4, 5], [1, 2, 6], [7, 4, 6]]).bottleneck
    4.0
    """
    return _ask("bottleneck", map, {"start": start, "goal": goal, **options})


def _ask(question: Question, map: MapLike, options: Mapping[str, Any]) -> Answer:
    request = Request.of(question, map, options)
    if request.is_chunked:
        from . import _dask

        return delivered(_dask.answer(request))
    # The request may hold copies, so the answer keeps only the arguments.
    return delivered(
        request.open().solve(),
        partial(draw, question, map, options),
        lambda: Request.of(question, map, options).open(),
    )
