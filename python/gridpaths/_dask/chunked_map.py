"""A request's layers on one tiling, and the job of a chunk."""

import math
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, NoReturn, Self

import dask.array as da
import numpy as np
from numpy.typing import NDArray

from .. import _native
from .._answer import Answer
from .._arrays import Raster
from .._map import Map
from .._request import Question, Request, Source
from .._types import Cell, GeoTransform
from .tiling import Chunks, Tiling

_OF_THE_SEARCH = {
    *("start", "start_xy", "start_lonlat", "start_values", "start_costs", "inbound"),
    *("goal", "goal_xy", "goal_lonlat", "goal_values"),
}
"""The options that say where a search starts and ends, which no chunk's job is given."""
_SUPPORTED = {
    *("cell_size", "nodata", "crs", "max_cells", "threads", "wall_values", "hazard_values"),
    *("costs_nodata", "dem_nodata", "cost_table"),
    *("obstacles", "metric", "border", "squared", "signed"),
    *("moves", "cut_corners", "charge", "equal_steps", "min_clearance", "max_cost"),
    *("slope_cost", "height_scale", "max_grade", "ground"),
    *("health", "codes", "minimax", "value_only"),
    *_OF_THE_SEARCH,
}
_PLACES = ("start_places", "goal_places")
"""The layers that give the ends, and are no part of a chunk's job."""
_ALIGNMENT = 0.01
"""The share of a cell by which a layer's cells may miss the map's."""


def refuse(what: str) -> NoReturn:
    raise ValueError(f"{what} does not work on Dask; leave it out, or compute the arrays first")


class Plane(NamedTuple):
    """What one of the arrays is: the map, or a layer by its keyword."""

    role: str
    name: str
    nodata: float | None = None


@dataclass(frozen=True)
class Recipe:
    """How to make a job of one block of each plane. It travels to the workers."""

    question: Question
    options: Mapping[str, Any]
    planes: Sequence[Plane]
    transform: GeoTransform | None
    wkt: str | None

    def open(self, corner: Cell, blocks: Sequence[Any]) -> _native.Job:
        """Errors count cells from `corner`, and say so."""
        where = "" if corner == (0, 0) else f", counting from {corner}"
        transform = self.transform and self.transform.from_cell(*corner)
        layers: dict[str, list[Source]] = {}
        for (role, name, nodata), block in zip(self.planes, blocks, strict=True):
            raster = Raster(name + where, block, nodata)
            if role == "map":
                raster = replace(raster, transform=transform, wkt=self.wkt)
            layers.setdefault(role, []).append(raster)
        return Request(self.question, layers.pop("map")[0], layers, self.options).open()

    def open_blank(self, shape: tuple[int, int] = (1, 1)) -> _native.Job:
        """A job with the same options, in which no cell has data."""
        return self.open((0, 0), [np.full(shape, np.nan, np.float32)] * len(self.planes))


@dataclass(frozen=True)
class ChunkedMap:
    """A map and its layers as Dask arrays with the same chunks."""

    recipe: Recipe
    arrays: Sequence[Any]
    tiling: Tiling
    given_chunks: Chunks
    """Those of the user's array, which a result has too."""
    terms: Mapping[str, Any]
    """The fields that every answer about this map has."""

    @classmethod
    def of(cls, request: Request) -> Self:
        _check_supported(request)
        main = raster_of(request.map)
        layers = [
            (role, raster_of(source))
            for role, sources in request.layers.items()
            for source in sources
            if role not in _PLACES or not isinstance(source, str | os.PathLike)
        ]
        rasters = [("map", main), *((role, laid_on(main, it, role)) for role, it in layers)]
        chunks = next(raster.values.chunks for _, raster in rasters if raster.is_chunked)
        rasters = [(role, raster) for role, raster in rasters if role not in _PLACES]
        has_places = not request.options.keys().isdisjoint(("start_values", "goal_values"))
        if has_places and request.question == "route":
            # The map's values have this use, so they are not the hazards.
            rasters.append(
                ("hazards", Raster("no hazards", da.zeros(main.values.shape, dtype=bool)))
            )
        tiling = Tiling.joining(chunks)
        arrays = [as_dask(raster.values, tiling.chunks) for _, raster in rasters]
        planes = [Plane(role, raster.name, raster.nodata) for role, raster in rasters]
        options = {"threads": 1} | without(request.options, _OF_THE_SEARCH)
        recipe = Recipe(request.question, options, planes, main.transform, main.wkt)
        recipe, terms = _with_whole_maps_defaults(recipe, tiling.shape)
        for _, layer in layers:
            terms["warnings"] += _doubts(replace(main, wkt=recipe.wkt), layer)
        return cls(recipe, arrays, tiling, chunks, terms)

    @property
    def has_slopes(self) -> bool:
        given = {*self.recipe.options, *(plane.role for plane in self.recipe.planes)}
        return not given.isdisjoint(("dem", "slope_cost", "height_scale", "max_grade"))

    def with_given_chunks(self, array: Any) -> Any:
        return array.rechunk(self.given_chunks)


def without(options: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if name not in names}


def _check_supported(request: Request) -> None:
    _native.check_options({it: request.options.get(it) for it in _OF_THE_SEARCH})
    for name, value in request.options.items():
        if name not in _SUPPORTED and value is not False:
            refuse(f"`{name}`")
    for name, value in (("metric", "walking"), ("moves", "16")):
        if str(request.options.get(name)).lower() == value:
            refuse(f"{name}={request.options[name]!r}")


def raster_of(source: Source) -> Raster:
    if isinstance(source, Raster):
        return source
    if not isinstance(source, Map):
        raise ValueError(
            f"the path {source} does not work on Dask; give a raster, such as one from "
            "`rioxarray.open_rasterio(path, chunks=2048)`, or from `read` if it fits in memory"
        )
    if source.format not in ("geotiff", "ascii-grid", "npy"):
        refuse(f"a map of the format {source.format!r}")
    values = np.ma.masked_array(source.values, source.nodata)
    transform = None if source.transform is None else GeoTransform(*source.transform)
    return Raster(str(source._path), values, None, transform, source.crs)


def as_dask(values: Any, chunks: Chunks) -> Any:
    if isinstance(values, da.Array):
        return values.rechunk(chunks)
    return da.from_array(values, chunks, name=False, asarray=False)


def laid_on(main: Raster, layer: Raster, role: str) -> Raster:
    """The part of a layer that lies under the map, with no data where it falls short."""
    first, shape, own = _offset(main, layer), main.values.shape, layer.values.shape
    low, high = np.clip(first, 0, own), np.clip(first + shape, 0, own)
    if (low == high).any():
        raise ValueError(f"{layer.name} lies wholly outside the map; check its coordinates")
    values = layer.values[low[0] : high[0], low[1] : high[1]]
    if values.shape != shape:
        margins = np.transpose([low - first, first + shape - high]).tolist()
        filler = math.nan if role in ("costs", "dem") else 0
        floats = da.asanyarray(values).astype(np.result_type(values.dtype, "f4"))
        values = da.pad(da.ma.filled(floats, filler), margins, constant_values=filler)
    return replace(layer, values=values)


def _offset(main: Raster, layer: Raster) -> NDArray[np.int64]:
    """The layer's row and column at the map's first cell."""
    shape, own = main.values.shape, layer.values.shape
    if not (main.transform and layer.transform):
        if own != shape:
            raise ValueError(f"{layer.name} has the shape {own}; give it the map's, {shape}")
        return np.zeros(2, np.int64)
    corners = np.array([(0, 0), (0, shape[1]), (shape[0], 0), shape])
    offsets = [layer.transform.position(*main.transform.at(*it)) for it in corners] - corners
    first: NDArray[np.int64] = np.rint(offsets[0]).astype(np.int64)
    if np.abs(offsets - first).max() > _ALIGNMENT:
        raise ValueError(f"the cells of {layer.name} do not line up with the map's; resample it")
    return first


def _doubts(main: Raster, layer: Raster) -> Iterator[str]:
    """The warnings about laying a layer on the map."""
    if main.wkt and layer.wkt and _crs_name(main.wkt) != _crs_name(layer.wkt):
        yield f"{layer.name} is in another CRS, and was laid on the map unchanged"
    first = _offset(main, layer)
    if (first < 0).any() or (first + main.values.shape > layer.values.shape).any():
        yield f"{layer.name} does not cover the whole map"


def _crs_name(wkt: str) -> str:
    return wkt.partition('"')[2].partition('"')[0]


def _with_whole_maps_defaults(
    recipe: Recipe, shape: tuple[int, int]
) -> tuple[Recipe, dict[str, Any]]:
    """Checks the options, and fixes those whose defaults depend on the raster's extent.

    That is only by its latitudes, so one line of cells from north to south stands in for it.
    """
    line = (1, 1)
    if recipe.transform:
        line = (shape[0], 1) if recipe.transform.y_per_row else (1, shape[1])
    job = recipe.open_blank(line)
    blank = Answer(job.solve()).to_dict()
    terms: dict[str, Any] = {
        name: blank[name] for name in ("metric", "moves", "unit", "ground") if name in blank
    }
    if job.is_on_ground and "metric" in terms:
        refuse("clearance on the `ground`, which `cell_size` turns off,")

    # The blank job warns of its lack of data, so another gives the warnings about lengths.
    lengths = {
        it: recipe.options[it] for it in ("crs", "cell_size", "ground") if it in recipe.options
    }
    is_measured = recipe.question in ("safest", "route", "cheapest", "field")
    bare = replace(recipe, options=lengths, planes=recipe.planes[:1])
    bare = replace(bare, question="cheapest" if is_measured else "bottleneck")
    terms["warnings"] = Answer(bare.open((0, 0), [np.ones(line, np.uint8)]).solve()).warnings

    fixed = {"ground": True} if job.is_on_ground else {"cell_size": job.cell_size}
    options = without(recipe.options, ["crs"]) | fixed
    return replace(recipe, options=options, wkt=job.frame.wkt), terms
