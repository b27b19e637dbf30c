"""Exact, fast routes around hazards on grids.

>>> import gridpaths as gp
>>> gp.safest([[0, 0, 1], [0, 0, 0], [0, 0, 0]])
<Safest route: clearance 2 cells; 4 steps from (0, 0) to (2, 2)>

A map is an array, an ``xarray.DataArray``, a path, or what `read` gives. `gridpaths.compat` has
replacements for functions of SciPy and scikit-image.
"""

from . import _native
from ._answer import Answer, Edit, Link, NoRoute, Route
from ._flow import FlowField
from ._map import Map, read
from ._planner import Planner
from ._rasters import allocation, corridor, field, nearest, surface
from ._routes import arrows, bottleneck, cheapest, route, safest, tradeoff, walk
from ._warnings import GridWarning

__version__ = _native.VERSION

__all__ = [
    "Answer",
    "Edit",
    "FlowField",
    "GridWarning",
    "Link",
    "Map",
    "NoRoute",
    "Planner",
    "Route",
    "allocation",
    "arrows",
    "bottleneck",
    "cheapest",
    "corridor",
    "field",
    "nearest",
    "read",
    "route",
    "safest",
    "surface",
    "tradeoff",
    "walk",
]

# Pickles name a class or a function by its module, and only this one is promised.
for _promised in (read, Answer, Edit, FlowField, GridWarning, Link, Map, NoRoute, Planner, Route):
    _promised.__module__ = __name__
