"""The keywords of each function. `grid-job`'s tests make this file of its table."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from ._types import Burn, FilePath, MapLike, Numbers, Points, ValueList

LAYERS = ["start_places", "goal_places", "dem", "hazards", "walls", "costs"]
"""The keywords that take maps."""


class _start_xy(TypedDict, total=False):
    start_xy: Points
    start_lonlat: Points


class _goal_xy(TypedDict, total=False):
    goal_xy: Points
    goal_lonlat: Points


class _start_costs(TypedDict, total=False):
    start_costs: Numbers
    start_places: MapLike
    start_values: ValueList
    id_field: str


class _or_nearest(TypedDict, total=False):
    or_nearest: bool


class _snap(TypedDict, total=False):
    snap: float
    dem: MapLike
    dem_nodata: float
    slope_cost: Literal["length", "tobler", "grass"] | FilePath | Sequence[tuple[float, float]]
    max_grade: float
    height_scale: float
    equal_steps: bool
    max_cost: float


class _goal_places(TypedDict, total=False):
    goal_places: MapLike
    goal_values: ValueList
    pairs: Literal["all", "tree", "adjacent"]


class _squared(TypedDict, total=False):
    squared: bool
    signed: bool
    labels: bool


class _health(TypedDict, total=False):
    health: int
    shortest: bool


class _codes(TypedDict, total=False):
    codes: Literal["puzzle", "esri", "whitebox", "grass", "ldd"]


class _minimax(TypedDict, total=False):
    minimax: bool


class _spacing(TypedDict, total=False):
    spacing: float


class _min_clearance(TypedDict, total=False):
    min_clearance: float
    radius: float
    grace: float
    comfort: float
    comfort_weight: float
    charge: Literal["enter", "mean"]
    costs: MapLike
    costs_nodata: float
    cost_table: Mapping[float, float | Literal["wall"]] | FilePath
    burn: Sequence[Burn]


class _slack(TypedDict, total=False):
    slack: float


class _waypoints(TypedDict, total=False):
    waypoints: bool


class _metric(TypedDict, total=False):
    metric: Literal["manhattan", "chessboard", "euclidean", "walking"]
    obstacles: Literal["hazard", "wall"]
    border: Literal["open", "hazard"]


class _moves(TypedDict, total=False):
    moves: Literal[4, 8, 16, "any", 6, 18, 26]
    cut_corners: bool


class _ground(TypedDict, total=False):
    ground: bool
    no_ground: bool
    wall_values: ValueList
    walls: MapLike | Sequence[MapLike]


class _inbound(TypedDict, total=False):
    inbound: bool


class _hazard_values(TypedDict, total=False):
    hazard_values: ValueList
    hazards: MapLike | Sequence[MapLike]


class _format(TypedDict, total=False):
    format: Literal["text", "json", "npy", "image", "ros", "movingai", "geotiff", "ascii-grid"]
    bounds: tuple[float, float, float, float]
    cell_size: float | tuple[float, float]
    sampling: float | Numbers
    slice: int
    nodata: float | Literal["none"]
    band: int
    crs: str | int
    skip_rows: int
    empty: float
    legend: str | Sequence[str]
    invert: bool
    unknown: Literal["obstacle", "free"]
    max_cells: int
    threads: int


class _value_only(TypedDict, total=False):
    value_only: bool


class ReadOptions(_format): ...
class SafestOptions(_start_xy, _goal_xy, _min_clearance, _slack, _waypoints, _metric, _moves, _ground, _hazard_values, _format, _value_only): ...
class RouteOptions(_start_xy, _goal_xy, _start_costs, _or_nearest, _snap, _goal_places, _min_clearance, _waypoints, _metric, _moves, _ground, _hazard_values, _format, _value_only): ...
class TradeoffOptions(_start_xy, _goal_xy, _spacing, _min_clearance, _waypoints, _metric, _moves, _ground, _hazard_values, _format): ...
class WalkOptions(_start_xy, _goal_xy, _health, _moves, _ground, _hazard_values, _format, _value_only): ...
class ArrowsOptions(_start_xy, _goal_xy, _codes, _ground, _format, _value_only): ...
class BottleneckOptions(_start_xy, _goal_xy, _minimax, _moves, _ground, _format, _value_only): ...
class FieldOptions(_squared, _metric, _ground, _hazard_values, _format): ...
class NearestOptions(_metric, _ground, _hazard_values, _format): ...
class SurfaceOptions(_start_xy, _start_costs, _snap, _min_clearance, _metric, _moves, _ground, _inbound, _hazard_values, _format): ...
class CorridorOptions(_start_xy, _goal_xy, _start_costs, _snap, _goal_places, _min_clearance, _metric, _moves, _ground, _hazard_values, _format): ...
class PlannerOptions(_or_nearest, _snap, _min_clearance, _waypoints, _metric, _moves, _ground, _hazard_values, _format, _value_only): ...
class EndOptions(_start_xy, _goal_xy): ...
class StartOptions(_start_xy): ...
