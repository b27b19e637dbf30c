"""Flow fields, which follow a planner's edits."""

from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._answer import Answer, delivered
from ._cells import located, one_located, pairs, table
from ._kept import KeptMap
from ._types import AnyArray, Cells, Points


class FlowField:
    """The way from everywhere to the cheapest of some goals, from `Planner.flow_to`.

    The first question searches the whole map. After edits to its planner, a question repairs only
    as much as it needs.

    Examples
    --------
    >>> from gridpaths import Planner
    >>> planner = Planner([[0, 0, 0], [0, 0, 0]])
    >>> flow = planner.flow_to((0, 2))
    >>> planner.set_walls((0, 1), True)
    >>> flow.next([(0, 0), (0, 1), (0, 2)]).tolist()
    [[1, 0], [-1, -1], [0, 2]]
    """

    def __init__(self, map: KeptMap, native: _native.Flow) -> None:
        self._map, self._native = map, native

    def __reduce__(self) -> NoReturn:
        raise TypeError("a flow field cannot be pickled; pickle its planner, and call `flow_to`")

    def __repr__(self) -> str:
        return f"<FlowField of {'×'.join(map(str, self._map.frame.shape))}>"

    def next(self, cells: Cells | None = None, *, xy: Points | None = None) -> NDArray[np.int64]:
        """Give the cell to step to from each, as n×2.

        It is the cell itself at a goal, and (-1, -1) with no route or for (-1, -1). Following it
        never loops.
        """
        width = len(self._map.frame.shape)
        at = pairs("cells", () if cells is None else cells, np.int64, width)
        if at.size and at.min() == -1:
            has_route = (at != -1).any(axis=1)
            if not has_route.all():
                at[has_route] = self.next(at[has_route], xy=xy)
                return at
        at = located(self._map.frame, "cells", cells, xy)
        with self._map.lock:
            return table(self._native.next(self._map.native, at), width, np.int64)

    def costs(self) -> AnyArray:
        """Give each cell's least cost to a goal, which is infinite if it has no route."""
        with self._map.lock:
            return self._map.raster("cost", self._native.costs(self._map.native))

    def route(self, start: Cells | None = None, *, start_xy: Points | None = None) -> Answer:
        """Give the route that `next` leads along, or raise `NoRoute`."""
        at = one_located(self._map.frame, "start", start, start_xy)
        with self._map.lock:
            solution = self._native.route(self._map.native, at)
        return delivered(solution, self._map.draw)

    def advance(self, steps: int) -> bool:
        """Do at most so many steps of the search or the repair, and tell whether all is done.

        This spreads the work over a game's frames. A step takes a fraction of a microsecond.
        """
        if steps < 0:
            raise ValueError(f"`steps` is {steps}; give a number from 0 up")
        with self._map.lock:
            return self._native.advance(self._map.native, steps)
