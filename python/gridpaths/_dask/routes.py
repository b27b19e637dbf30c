"""The questions that search: a bottleneck where there is a floor, and then a surface."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from .. import _native
from .._answer import delivered
from .._request import RasterName, Request
from .._stored import StoredMap, stored
from .._warnings import warn
from .bottleneck import widest
from .chunked_map import ChunkedMap, refuse, without
from .ends import Ends, Side, ends_of
from .field import clearance
from .steps import Steps
from .surface import Surface, Terms
from .windows import EndFacts, Floor, Rules, Windows

Fields = dict[str, Any]

_TOLERANCE = 1e-9
"""Clearances within this share of each other are equal."""
_OF_THE_WHOLE = ("min_clearance", "minimax", "value_only")
"""The options that no window can honour alone."""
_CAUSES = {
    "start_blocked": "the start is blocked",
    "goal_blocked": "the goal is blocked",
    "walled_off": "the goal is walled off from the start",
    "too_narrow": "none keeps the clearance that is needed",
    "too_steep": "every one has a step that is too steep",
    "over_budget": "none is within the cost limit",
}
_OPTIMA = ("best_clearance", "bottleneck", "damage", "changes", "cost")


def answer(request: Request) -> _native.Solution:
    if request.question == "tradeoff":
        refuse("`tradeoff`")
    search = _Search(request, has_goals=True)
    return search.answer(search.blocked() or search.fields())


def costs(request: Request, name: RasterName) -> Any:
    if name == "corridor":
        refuse("`corridor`")
    search = _Search(request, has_goals=False)
    if blocked := search.blocked():
        delivered(search.answer(blocked))
    warn(search.warnings + search.starts_below_the_floor())
    search.starts = search.starts.with_ids_as_labels()
    terms = Terms(inbound=bool(request.options.get("inbound")), allocates=name == "allocation")
    surface = search.surface(search.rules(search.floor), terms)
    return search.chunked.with_given_chunks(surface.lazy())


class _Search:
    def __init__(self, request: Request, has_goals: bool) -> None:
        self.chunked = chunked = ChunkedMap.of(request)
        self.question, self.options = request.question, chunked.recipe.options
        self.warnings: list[str] = list(chunked.terms["warnings"])
        self.sign = -1.0 if self.options.get("minimax") else 1.0
        self.floor = float(self.options.get("min_clearance", 0))
        self.starts = ends_of(chunked, request, "start")
        self.goals = ends_of(chunked, request, "goal")
        if not has_goals:
            self.goals = self.goals.where(np.zeros(len(self.goals.cells), bool))
        self.is_measured = self.question == "safest" or "min_clearance" in self.options
        levels = chunked.arrays[0] if self.question == "bottleneck" else None
        self.ends = np.concatenate([self.starts.cells, self.goals.cells])
        self.windows = Windows(
            chunked, clearance(chunked) if self.is_measured else levels, self.ends
        )
        count = len(self.starts.cells)
        self.at_starts = self.windows.facts.part(np.s_[:count])
        self.at_goals = self.windows.facts.part(np.s_[count:])

    def _sides(self) -> list[tuple[Side, Ends, EndFacts]]:
        return [("start", self.starts, self.at_starts), ("goal", self.goals, self.at_goals)]

    def blocked(self) -> Fields | None:
        """The answer if every start or every goal is blocked. If only some are, it warns."""
        for side, ends, facts in self._sides():
            if len(ends.cells) and facts.is_blocked.all():
                return _no_route(f"{side}_blocked")
            names = map(ends.name, np.setdiff1d(ends.labels, ends.labels[~facts.is_blocked]))
            self.warnings += [f"the {side} {name} is blocked, and is left out" for name in names]
        return None

    def starts_below_the_floor(self) -> list[str]:
        labels, is_open = self.starts.labels, ~self.at_starts.is_blocked
        is_clear = is_open & (self.at_starts.levels >= _admitted(self.floor))
        lost = np.setdiff1d(labels[is_open], labels[is_clear])
        names = (self.starts.name(label) for label in lost)
        return [f"the start {name} is too near a hazard, and is left out" for name in names]

    def rules(self, floor: float, **changed: Any) -> Rules:
        """Those of the cheapest route that keeps `floor`, with some options `changed`."""
        rules = self.windows.rules
        options = without(self.options, _OF_THE_WHOLE) | changed
        recipe = replace(rules.recipe, options=options)
        if self.question in ("safest", "bottleneck"):
            # The floor alone says whether these keep off the hazards.
            recipe = replace(recipe, question="route", options=without(options, ["hazard_values"]))
            rules = replace(rules, has_hazards=False)
        width = floor if self.question == "bottleneck" else _admitted(floor)
        return replace(rules, recipe=recipe, floor=Floor(width, self.sign))

    def surface(self, rules: Rules, terms: Terms | None = None) -> Surface:
        pits = self.ends.tolist() if self.question == "arrows" else ()
        return Surface(
            self.windows, rules, terms or Terms(pits=pits), self.starts, self.goals.cells
        )

    def widest(self) -> float | None:
        return widest(self.windows, self.starts.cells, self.goals.cells, self.sign)

    def fields(self) -> Fields:
        if self.question in ("safest", "bottleneck"):
            return self._widest_route()
        surface = self.surface(self.rules(self.floor))
        if math.isinf(surface.cost):
            return self._why_not()
        fields = self._optimum(surface.cost)
        value_only = self.options.get("value_only")
        if value_only and self.starts.ids is None and self.goals.ids is None:
            return fields
        # A limit on the cost could stop a part of the route, whose sum is rounded in its own way.
        steps = surface.route(self.rules(self.floor, max_cost=None))
        fields |= _id("from_id", self.starts, steps.cells[0])
        fields |= _id("to_id", self.goals, steps.cells[-1])
        return fields if value_only else fields | self._route(steps)

    def _optimum(self, cost: float) -> Fields:
        if self.question == "arrows":
            return {"changes": int(cost)}
        if self.question != "walk":
            return {"cost": cost}
        damage = cost + self.at_starts.values[0]
        if damage >= 2**53:
            raise ValueError("the damage is too much to count exactly; scale the values down")
        if "health" not in self.options:
            return {"damage": int(damage)}
        left = int(self.options["health"]) - int(damage)
        return {"damage": int(damage), "survives": left >= 1, "health_left": left}

    def _widest_route(self) -> Fields:
        best = self.widest()
        if best is None:
            return _no_route("walled_off")
        is_safest = self.question == "safest"
        if is_safest and best < _admitted(self.floor):
            return self._too_narrow(best)
        fields: Fields = {"best_clearance": best} if is_safest else {"bottleneck": self.sign * best}
        if self.options.get("value_only"):
            return fields
        rules = self.rules(best)
        surface = self.surface(rules)
        fields |= self._route(surface.route(rules))
        tolerance = _TOLERANCE if is_safest else 0
        limit = "passage"
        # The start comes last, as it is the one named if both ends are as tight.
        for side, given, facts in reversed(self._sides()):
            is_tightest = math.isclose(self.sign * facts.levels[0], best, rel_tol=tolerance)
            if is_tightest and "pinch" in fields:
                limit, fields["pinch"] = side, given.cells[0].tolist()
        if is_safest:
            fields |= {"cost": surface.cost, "limited_by": limit if math.isfinite(best) else None}
        return fields

    def _why_not(self) -> Fields:
        is_limited = "max_cost" in self.options
        may_be_steep = "max_grade" in self.options or "slope_cost" in self.options
        if not (self.floor or is_limited or may_be_steep) or (best := self.widest()) is None:
            return _no_route("walled_off")
        if best < _admitted(self.floor):
            return self._too_narrow(best)
        if may_be_steep and is_limited:
            may_be_steep = math.isinf(self.surface(self.rules(self.floor, max_cost=None)).cost)
        return _no_route("too_steep" if may_be_steep else "over_budget")

    def _too_narrow(self, best: float) -> Fields:
        # The pinch is that of a safest route, whatever its cost and its slopes. One option of
        # slopes must stay, or heights that are the map's own would be taken for hazards.
        any_slope = {"slope_cost": "length"} if self.chunked.has_slopes else {}
        rules = self.rules(best, max_cost=None, max_grade=None, **any_slope)
        pinch = self._route(self.surface(rules).route(rules))["pinch"]
        return _no_route("too_narrow") | {"best_clearance": best, "pinch": pinch}

    def _route(self, steps: Steps) -> Fields:
        cells, worst = steps.cells, steps.widths.argmin()
        fields = {
            "cells": cells.tolist(),
            "steps": len(cells) - 1,
            "length": math.fsum(steps.lengths),
        }
        if transform := self.chunked.recipe.transform:
            fields["points"] = np.transpose(transform.at(*(cells.T + 0.5))).tolist()
        if self.is_measured:
            fields["clearance"] = steps.widths[worst]
        if self.question == "bottleneck" or math.isfinite(steps.widths[worst]):
            fields["pinch"] = steps.pinches[worst].tolist()
        if self.question == "arrows":
            turned = zip(cells.tolist(), steps.turns[1:].tolist(), strict=False)
            fields["edits"] = [
                {"cell": at, "old": old, "new": new} for at, (old, new) in turned if new
            ]
        if self.chunked.has_slopes:
            rises = np.diff(steps.heights) * float(self.options.get("height_scale", 1))
            fields["climb"], fields["descent"] = rises[rises > 0].sum(), abs(rises[rises < 0].sum())
            fields["steepest"] = 100 * np.abs(rises / steps.lengths[1:]).max(initial=0)
        return fields

    def answer(self, found: Fields) -> _native.Solution:
        fields = {"status": "found", **self.chunked.terms, **found, "warnings": self.warnings}
        if "reason" in fields:
            headline = f"No route: {_CAUSES[fields['reason']]}"
        elif fields.get("survives") is False:
            headline = f"The walker dies: the least damage is {fields['damage']}"
        else:
            optimum = next(name for name in _OPTIMA if name in fields)
            headline = f"Best route: {optimum.replace('_', ' ')} {fields[optimum]:g}"
        recipe, starts, goals = self.chunked.recipe, self.starts.cells, self.goals.cells
        map = StoredMap(
            name=recipe.planes[0].name,
            format="geotiff" if recipe.transform else "npy",
            shape=self.chunked.tiling.shape,
            transform=recipe.transform,
            wkt=recipe.wkt,
            starts=starts.tolist(),
            goals=(goals if len(goals) else starts).tolist(),
        )
        return _native.Solution.restore(stored(self.question, headline, fields, map))


def _admitted(floor: float) -> float:
    """The lowest clearance that keeps `floor`."""
    return floor * (1 - _TOLERANCE)


def _no_route(reason: str) -> Fields:
    return {"status": "no_route", "reason": reason}


def _id(name: str, ends: Ends, cell: Any) -> Fields:
    """If the ends are places, the id of the cheapest and then the earliest that holds `cell`."""
    if ends.ids is None:
        return {}
    there = ends.where((ends.cells == cell).all(axis=1))
    return {name: ends.ids[there.labels[there.costs.argmin()]]}
