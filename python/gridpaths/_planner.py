"""A map that is kept while it changes."""

import dataclasses
from collections.abc import Mapping
from functools import partial
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answer import Answer, NoRoute, delivered
from ._arrays import Raster
from ._cells import for_each, located, one_located, pairs, table
from ._flow import FlowField
from ._kept import KeptMap
from ._options import EndOptions, PlannerOptions, StartOptions
from ._request import Request, Source, as_values
from ._signature import with_options
from ._template import Template
from ._types import AnyArray, Cells, GeoTransform, MapLike, NativeRequest, Points
from ._vectors import TextFile
from ._warnings import warn


class Planner:
    """A map and all that has been worked out from it, for many questions and for edits.

    Every answer is exact for the map as it is now. An edit only notes its cells, and the next
    question repairs what it needs around them. An edit that fails changes nothing.

    Below, `cells` is one (row, col) or any number of them, and `xy` gives the map's coordinates in
    their place. In a volume a cell is (slice, row, col), and n×2 is n×3. Calls from several threads
    take turns. A planner can be copied and pickled.

    Examples
    --------
    >>> planner = Planner([[0, 0, 0], [0, 0, 0]])
    >>> planner.set_walls((0, 1), True)
    >>> planner.route((0, 0), (0, 2)).cost
    4.0
    """

    @with_options
    def __init__(self, map: MapLike, **options: Unpack[PlannerOptions]) -> None:
        """Take a copy of a map, with the options of `route` other than its ends.

        Parameters
        ----------
        map : array_like, DataArray, Map or path
            Its values that are not 0 are the hazards, unless others are named.
        """
        request = Request.of("route", map, options)
        if request.is_chunked:
            raise ValueError("a Planner holds its map in memory; call `compute()` on Dask arrays")
        native = _native.Planner(_owned(request).native())
        self._map = KeptMap(native, Template.of(map, options.get("crs")))
        options_left = request.lasting_options().items()
        self._options = {name: it for name, it in options_left if not _native.is_stored(name)}
        warn(native.warnings)

    def __getstate__(self) -> dict[str, Any]:
        """Every later release must read this."""
        options = {name: it for name, it in self._options.items() if not isinstance(it, TextFile)}
        files = {name: tuple(it) for name, it in self._options.items() if name not in options}
        with self._map.lock:
            stored, template = self._map.native.stored(), self._map.template
        return {"map": stored, "options": options, "files": files, "template": vars(template)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        files = {name: TextFile(*it) for name, it in state["files"].items()}
        self._options = state["options"] | files
        request = NativeRequest("route", "", as_values(self._options))
        self._map = KeptMap(
            _native.Planner.restore(request, state["map"]), Template(**state["template"])
        )

    def __repr__(self) -> str:
        return f"<Planner of {'×'.join(map(str, self.shape))}>"

    @property
    def shape(self) -> tuple[int, ...]:
        """The map's rows and columns, after the slices of a volume."""
        return self._map.frame.shape

    @property
    def walls(self) -> AnyArray:
        """A copy of the walls as they are now."""
        with self._map.lock:
            return self._map.raster("walls", np.asarray(self._map.native.walls()).view(bool))

    @property
    def hazards(self) -> AnyArray:
        """A copy of the hazards as they are now, the moving ones included."""
        with self._map.lock:
            return self._map.raster("hazards", np.asarray(self._map.native.hazards()).view(bool))

    @property
    def rates(self) -> AnyArray:
        """A copy of the rates as they are now. A wall that has none is NaN."""
        with self._map.lock:
            return self._map.raster("rates", self._map.native.rates())

    def cells_at(self, points: Points) -> NDArray[np.int64]:
        """Give the cell that holds each (x, y), as n×2. A point outside the map is an error."""
        return located(self._map.frame, "points", None, points)

    def points_of(self, cells: Cells) -> NDArray[np.float64]:
        """Give the (x, y) of each cell's centre, as n×2."""
        frame = self._map.frame
        return table(frame.points_of(located(frame, "cells", cells, None)), 2, np.float64)

    def set_walls(
        self, cells: Cells | None = None, wall: ArrayLike = True, *, xy: Points | None = None
    ) -> None:
        """Build walls, or remove them. `wall` is one bool, or one for each cell.

        A file's obstacle is a hazard for as long as it is a wall, so this opens and shuts a door.
        """
        at = located(self._map.frame, "cells", cells, xy)
        with self._map.lock:
            self._map.native.set_walls(at, for_each("wall", wall, at, bool).tobytes())

    def set_hazards(
        self, cells: Cells | None = None, hazard: ArrayLike = True, *, xy: Points | None = None
    ) -> None:
        """Add hazards that stay, or remove them. `hazard` is one bool, or one for each cell."""
        at = located(self._map.frame, "cells", cells, xy)
        with self._map.lock:
            self._map.native.set_hazards(at, for_each("hazard", hazard, at, bool).tobytes())

    def set_moving(self, cells: Cells | None = None, *, xy: Points | None = None) -> None:
        """Replace the moving hazards, such as people. They never erase the map's own."""
        at = located(self._map.frame, "cells", cells, xy)
        with self._map.lock:
            self._map.native.set_moving(at)

    def set_rates(
        self,
        cells: Cells | None = None,
        rates: ArrayLike | None = None,
        *,
        xy: Points | None = None,
    ) -> None:
        """Change what a unit of length costs. `rates` is one number, or one for each cell."""
        if rates is None:
            raise TypeError("`set_rates` needs `rates`")
        at = located(self._map.frame, "cells", cells, xy)
        with self._map.lock:
            self._map.native.set_rates(at, for_each("rates", rates, at, float))

    @with_options
    def route(
        self, start: Cells | None = None, goal: Cells | None = None, **ends: Unpack[EndOptions]
    ) -> Answer:
        """Find the cheapest route that touches no hazard, as `gridpaths.route` does."""
        return delivered(self._solve("route", dict(ends, start=start, goal=goal)), self._map.draw)

    @with_options
    def safest(
        self, start: Cells | None = None, goal: Cells | None = None, **ends: Unpack[EndOptions]
    ) -> Answer:
        """Find the route that stays farthest from every hazard, as `gridpaths.safest` does."""
        return delivered(self._solve("safest", dict(ends, start=start, goal=goal)), self._map.draw)

    def routes(
        self, pairs: ArrayLike | None = None, *, xy: ArrayLike | None = None
    ) -> list[Answer | NoRoute]:
        """Find the route of each (start, goal), in parallel.

        `pairs` is n×2×2, or n×4. Where there is no route, the list has a `NoRoute`.
        """
        ends = located(self._map.frame, "pairs", _in_turn(pairs, len(self.shape)), _in_turn(xy, 2))
        with self._map.lock:
            routes = self._map.native.routes(ends)
        solution, draw = self._map.solution_of, self._map.draw
        found = routes.found()
        answers = (Answer(partial(solution, routes, at), draw) for at in range(len(found)))
        return [
            it if is_found else NoRoute(it) for it, is_found in zip(answers, found, strict=True)
        ]

    def field(self) -> AnyArray:
        """Give each cell's distance to the nearest hazard, as float32.

        With a `radius`, walls are hazards too.
        """
        with self._map.lock:
            return self._map.raster("distance", self._map.native.field())

    @with_options
    def surface(self, start: Cells | None = None, **ends: Unpack[StartOptions]) -> AnyArray:
        """Find each cell's least cost from any start, which is infinite if it is out of reach."""
        solution = self._solve("route", dict(ends, start=start), surface=True)
        delivered(solution, self._map.draw)
        return self._map.raster("surface", solution.take_raster("surface"))

    def within(
        self,
        start: Cells | None = None,
        budget: float | None = None,
        *,
        start_xy: Points | None = None,
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        """Find all that costs at most `budget`, in time that does not grow with the map.

        Returns
        -------
        cells, costs : ndarray
            Of n×2 and of n, cheapest first.

        Raises
        ------
        NoRoute
            If the start is blocked, or too near a hazard.

        Examples
        --------
        >>> Planner([[0, 0, 0, 0]]).within((0, 0), 1.5)
        (array([[0, 0], [0, 1]]), array([0., 1.]))
        """
        if budget is None:
            raise TypeError("`within` needs a `budget`")
        at = one_located(self._map.frame, "start", start, start_xy)
        with self._map.lock:
            found = self._map.native.within(at, budget)
        if isinstance(found, _native.Solution):
            raise NoRoute(Answer(found, self._map.draw))
        return np.asarray(found[0]), np.asarray(found[1])[:, 0]

    def connected(
        self,
        start: Cells | None = None,
        goal: Cells | None = None,
        *,
        walls: Cells | None = None,
        start_xy: Points | None = None,
        goal_xy: Points | None = None,
        xy: Points | None = None,
    ) -> bool:
        """Tell whether `route` would reach the goal if `walls`, or those at `xy`, were built."""
        frame = self._map.frame
        ends = [
            one_located(frame, "start", start, start_xy),
            one_located(frame, "goal", goal, goal_xy),
        ]
        built = located(frame, "walls", () if walls is None and xy is None else walls, xy)
        with self._map.lock:
            return self._map.native.connected(np.concatenate(ends), built)

    def sample(
        self, points: Points | None = None, *, xy: Points | None = None
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Give the clearance at fractional (row, col), or at `xy`, bilinear between the centres.

        Returns
        -------
        clearance, gradient : ndarray
            Of n and of n×2. The gradient is per unit of length: by row and by column, or with `xy`
            by x and by y. With no hazard, the clearance is infinite and the gradient 0.

        Examples
        --------
        >>> Planner([[1, 0, 0]]).sample([(0, 1.25)])
        (array([1.25]), array([[0., 1.]]))
        """
        if len(self.shape) > 2:
            raise ValueError("`sample` needs a flat map, and this one is a volume")
        if points is not None and xy is None:
            at = pairs("points", points, np.float64)
            with self._map.lock:
                samples = table(self._map.native.sample(at), 3, np.float64)
            return samples[:, 0], samples[:, 1:]
        if points is not None or xy is None:
            raise TypeError("give `points` either as rows and columns or in the map's coordinates")
        transform = GeoTransform(*self._map.frame.xy_transform())
        # The arithmetic may put a centre on the map's edge a hair outside.
        at = np.transpose(transform.position(*pairs("xy", xy, np.float64).T)).round(9) - 0.5
        clearance, gradient = self.sample(at)
        return clearance, gradient @ transform.directions()

    def flow_to(
        self,
        goals: Cells | None = None,
        *,
        goal_xy: Points | None = None,
        xy: Points | None = None,
        goal_costs: ArrayLike = 0.0,
    ) -> FlowField:
        """Make a flow field: the way from everywhere to the cheapest goal. It follows the edits.

        Parameters
        ----------
        goals : (row, col) or a sequence of them
            Each is left out while it is blocked.
        goal_xy, xy : (x, y) or a sequence of them, optional
            Either gives the goals in the map's coordinates.
        goal_costs : float or a sequence of them, optional
            What ending at each goal adds to a route's cost. Negative ones make a map to flee by.
        """
        at = located(self._map.frame, "goals", goals, xy if goal_xy is None else goal_xy)
        with self._map.lock:
            flow = _native.Flow(self._map.native, at, for_each("goal_costs", goal_costs, at, float))
        return FlowField(self._map, flow)

    def _solve(
        self,
        question: Literal["route", "safest"],
        ends: Mapping[str, Any],
        *,
        surface: bool = False,
    ) -> _native.Solution:
        with self._map.lock:
            return self._map.native.solve(question, as_values(ends), surface)


def _in_turn(pairs: ArrayLike | None, width: int) -> NDArray[Any] | None:
    """Each start followed by its goal."""
    if pairs is None:
        return None
    given = np.asarray(pairs)
    if given.size and given.shape[1:] not in ((2, width), (2 * width,)):
        wanted = f"n×2×{width}, or n×{2 * width}"
        raise ValueError(f"`pairs` has the shape {given.shape}; give it {wanted}")
    return given.reshape(-1, width)


def _owned(request: Request) -> Request:
    """A planner outlives its call, so it must not read arrays that their owner may change."""
    # Walls and hazards need no copy, as the job packs them into masks of its own.
    kept = {
        id(request.map),
        *(id(it) for name in ("costs", "dem") for it in request.layers.get(name, ())),
    }

    def copy(source: Source) -> Source:
        if isinstance(source, Raster) and id(source) in kept:
            return dataclasses.replace(source, values=source.values.copy())
        return source

    return request.with_sources(copy)
