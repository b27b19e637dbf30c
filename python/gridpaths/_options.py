"""The keywords of each function. `grid-job`'s tests make this file of its table."""

from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict

from ._types import Burn, FilePath, MapLike, Numbers, Points, ValueList

LAYERS = ["start_places", "goal_places", "dem", "hazards", "walls", "costs"]
"""The keywords that take maps."""


class _0(TypedDict, total=False):
    start_xy: Points
    start_lonlat: Points


class _1(TypedDict, total=False):
    goal_xy: Points
    goal_lonlat: Points


class _2(TypedDict, total=False):
    start_costs: Numbers
    start_places: MapLike
    start_values: ValueList
    id_field: str


class _3(TypedDict, total=False):
    or_nearest: bool


class _4(TypedDict, total=False):
    snap: float
    dem: MapLike
    dem_nodata: float
    slope_cost: Literal["length", "tobler", "grass"] | FilePath | Sequence[tuple[float, float]]
    max_grade: float
    height_scale: float
    equal_steps: bool
    max_cost: float


class _5(TypedDict, total=False):
    goal_places: MapLike
    goal_values: ValueList
    pairs: Literal["all", "tree", "adjacent"]


class _6(TypedDict, total=False):
    squared: bool
    signed: bool


class _7(TypedDict, total=False):
    health: int
    shortest: bool


class _8(TypedDict, total=False):
    codes: Literal["puzzle", "esri", "whitebox", "grass", "ldd"]


class _9(TypedDict, total=False):
    minimax: bool


class _10(TypedDict, total=False):
    spacing: float


class _11(TypedDict, total=False):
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


class _12(TypedDict, total=False):
    slack: float


class _13(TypedDict, total=False):
    waypoints: bool


class _14(TypedDict, total=False):
    metric: Literal["manhattan", "chessboard", "euclidean", "walking"]
    obstacles: Literal["hazard", "wall"]
    border: Literal["open", "hazard"]


class _15(TypedDict, total=False):
    moves: Literal[4, 8, 16, "any"]
    cut_corners: bool


class _16(TypedDict, total=False):
    ground: bool
    no_ground: bool
    wall_values: ValueList
    walls: MapLike | Sequence[MapLike]


class _17(TypedDict, total=False):
    inbound: bool


class _18(TypedDict, total=False):
    hazard_values: ValueList
    hazards: MapLike | Sequence[MapLike]


class _19(TypedDict, total=False):
    format: Literal["text", "json", "npy", "image", "ros", "movingai", "geotiff", "ascii-grid"]
    bounds: tuple[float, float, float, float]
    cell_size: float | tuple[float, float]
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


class _20(TypedDict, total=False):
    value_only: bool


class ReadOptions(_19): ...
class SafestOptions(_0, _1, _11, _12, _13, _14, _15, _16, _18, _19, _20): ...
class RouteOptions(_0, _1, _2, _3, _4, _5, _11, _13, _14, _15, _16, _18, _19, _20): ...
class TradeoffOptions(_0, _1, _10, _11, _13, _14, _15, _16, _18, _19): ...
class WalkOptions(_0, _1, _7, _15, _16, _18, _19, _20): ...
class ArrowsOptions(_0, _1, _8, _16, _19, _20): ...
class BottleneckOptions(_0, _1, _9, _15, _16, _19, _20): ...
class FieldOptions(_6, _14, _16, _18, _19): ...
class NearestOptions(_14, _16, _18, _19): ...
class SurfaceOptions(_0, _2, _4, _11, _14, _15, _16, _17, _18, _19): ...
class CorridorOptions(_0, _1, _2, _4, _5, _11, _14, _15, _16, _18, _19): ...
class PlannerOptions(_3, _4, _11, _13, _14, _15, _16, _18, _19, _20): ...
class EndOptions(_0, _1): ...
class StartOptions(_0): ...
