"""A function's arguments, as a request for the Rust code."""

import copy
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from . import _crs, _native, _vectors, _xarray
from ._arrays import Raster, Use, as_array, laid_out
from ._map import Map
from ._options import LAYERS
from ._types import FilePath, MapLike, NativeRequest
from ._vectors import TextFile

Question: TypeAlias = Literal[
    "safest", "route", "cheapest", "tradeoff", "walk", "arrows", "bottleneck", "field"
]
RasterName: TypeAlias = Literal["surface", "allocation", "corridor"]
Source: TypeAlias = Raster | Map | _native.Shapes | TextFile | FilePath

_MARKING_LAYERS = ("walls", "hazards", "burn")
"""The keywords that take any number of layers, of which only the marked cells count."""
_SIZES = ("cell_size", "sampling")
_TABLES = {"cost_table", "slope_cost"}


@dataclass(frozen=True)
class Request:
    """A question, with its layers told apart from its other options."""

    question: Question
    map: Source
    layers: Mapping[str, Sequence[Source]]
    options: Mapping[str, Any]
    """Here `burn` has what follows each of its layers."""
    rasters: Sequence[RasterName] = ()

    @classmethod
    def of(
        cls, question: Question, map: MapLike, options: Mapping[str, Any], *rasters: RasterName
    ) -> Self:
        given = dict(map._options) if isinstance(map, Map) else {}
        if any(options.get(name) is not None for name in _SIZES):
            given = {name: value for name, value in given.items() if name not in _SIZES}
        given |= {name: value for name, value in options.items() if value is not None}
        if "crs" in given:
            given["crs"] = _crs.as_text(given["crs"])
        _check_no_raster_ends(given)
        main = _source("the map", map, given.get("crs"))

        def source(name: str, layer: Any) -> Source:
            if name not in _MARKING_LAYERS and _is_same(layer, map):
                # The Rust code then sees that the map's values have this use.
                return main
            if (
                name.endswith("_places")
                and _vectors.is_table(layer)
                and not _vectors.is_shapes(layer)
            ):
                return _vectors.table_of(f"`{name}`", layer)
            if _vectors.is_shapes(layer):
                return _vectors.shapes_of(
                    f"`{name}`", layer, with_fields=name not in ("walls", "hazards")
                )
            return _source(f"`{name}`", _xarray.ordered_as(map, layer))

        layers = {name: _several(name, given.pop(name)) for name in LAYERS if name in given}
        if "burn" in given:
            layers["burn"], given["burn"] = _burns(given["burn"])
        sources = {name: [source(name, it) for it in each] for name, each in layers.items()}
        return cls(question, main, sources, given, rasters)

    def sources(self) -> Iterator[Source]:
        """Each one once, the map first."""
        every = [self.map, *(layer for layers in self.layers.values() for layer in layers)]
        return iter({id(source): source for source in every}.values())

    def with_sources(self, change: Callable[[Source], Source]) -> Self:
        new = {id(source): change(source) for source in self.sources()}
        layers = {name: [new[id(it)] for it in each] for name, each in self.layers.items()}
        return replace(self, map=new[id(self.map)], layers=layers)

    @property
    def is_chunked(self) -> bool:
        return any(isinstance(it, Raster) and it.is_chunked for it in self.sources())

    def lasting_options(self) -> dict[str, Any]:
        """A copy that no later change to an argument or to a table's file affects."""
        options = copy.deepcopy(dict(self.options))
        for name in options.keys() & _TABLES:
            options[name] = _read_now(options[name])
        if "burn" in options:
            options["burn"] = [[rate, *map(_read_now, table)] for rate, *table in options["burn"]]
        return options

    def paths(self) -> list[Path]:
        """Those of the files that it names."""
        tables = [self.options.get(name) for name in _TABLES]
        named = [*self.sources(), *tables, *(it[-1] for it in self.options.get("burn", ()))]
        named += [file for it in named if isinstance(it, Map) for file in it._layer.files]
        return [Path(it).absolute() for it in named if isinstance(it, str | os.PathLike)]

    def open(self) -> _native.Job:
        return _native.Job(self.native())

    def native(self) -> NativeRequest:
        keywords, main = as_values(self.options), self._layer(self.map, self._use())
        for name, sources in self.layers.items():
            use = Use.COMPARED if name in _MARKING_LAYERS else Use.SEARCHED | Use.COUNTED
            layers = [main if it is self.map else self._layer(it, use) for it in sources]
            if name == "burn":
                rests = zip(layers, keywords[name], strict=True)
                layers = [(it, *map(_as_value, rest)) for it, rest in rests]
            keywords[name] = layers if name in _MARKING_LAYERS else layers[0]
        return NativeRequest(self.question, main, keywords, self.rasters)

    def _layer(self, source: Source, use: Use) -> Any:
        if isinstance(source, Map):
            return source._layer
        return source.layer(use) if isinstance(source, Raster) else _as_value(source)

    def _use(self) -> Use:
        if self.question != "field":
            return Use.SEARCHED | Use.COUNTED
        is_counted = not self.options.keys().isdisjoint(("hazard_values", "wall_values", "labels"))
        return Use.COUNTED if is_counted else Use.COMPARED


def as_values(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _as_value(given) for name, given in options.items()}


def _as_value(given: Any) -> Any:
    """Lays out an option that is a dict, an array or a file."""
    if isinstance(given, TextFile):
        return _native.File(*given)
    if isinstance(given, Mapping):
        return list(given.items())
    if (
        isinstance(given, np.ndarray)
        and given.size
        and given.dtype.kind in "iuf"
        and 0 < given.ndim < 3
    ):
        return _native.Rows(laid_out(given.reshape(len(given), -1), Use.SEARCHED))
    return given


def draw(
    question: Question,
    map: MapLike,
    options: Mapping[str, Any],
    solution: _native.Solution,
    path: Path,
) -> list[str]:
    """Writes a picture over the map as it is now."""
    return Request.of(question, map, options).open().draw(solution, path)


def _read_now(table: Any) -> Any:
    is_file = isinstance(table, str | os.PathLike) and Path(table).is_file()
    return TextFile(str(table), Path(table).read_bytes()) if is_file else table


def _is_same(layer: Any, map: Any) -> bool:
    """Whether they are one array, even if it was taken from its Dataset or its file twice."""
    if layer is map or not (_xarray.is_data_array(layer) and _xarray.is_data_array(map)):
        return layer is map
    if layer.chunks or map.chunks:
        is_shared = layer.chunks and map.chunks and layer.data.name == map.data.name
        return bool(is_shared and layer.coords.equals(map.coords))
    file = map.encoding.get("source")
    is_related = (file and file == layer.encoding.get("source")) or np.may_share_memory(
        layer.data, map.data
    )
    return bool(is_related and layer.identical(map))


def _check_no_raster_ends(options: Mapping[str, Any]) -> None:
    for name in ("start", "goal"):
        given = options.get(name)
        shape: Sequence[int] = getattr(given, "shape", ())
        if len(shape) >= 2 and (shape[-1] > 3 or getattr(given, "dtype", None) == np.bool_):
            mend = f"give (row, col) or n×2 of them, or give a raster as `{name}_places`"
            raise ValueError(f"`{name}` has the shape {shape}; {mend}")


def _several(name: str, given: Any) -> Sequence[Any]:
    """Tells a list of layers from a list of rows, or of geometries."""

    def is_layer(item: Any) -> bool:
        is_array = getattr(item, "ndim", 0) >= 2
        return is_array or isinstance(item, Map | str | os.PathLike) or _vectors.is_shapes(item)

    is_list = (
        name in _MARKING_LAYERS
        and isinstance(given, list | tuple)
        and not _vectors.is_shapes(given)
    )
    return given if is_list and all(map(is_layer, given)) else [given]


def _burns(given: Any) -> tuple[list[Any], list[list[Any]]]:
    """The layers, and what follows each."""
    if not all(isinstance(it, tuple | list) and len(it) in (2, 3) for it in given):
        raise TypeError(
            "`burn` is a list of (layer, rate), (layer, field) or (layer, field, table)"
        )
    return [it[0] for it in given], [list(it[1:]) for it in given]


def _source(name: str, given: Any, crs: Any = None) -> Source:
    if isinstance(given, Map):
        return given._live or given
    if isinstance(given, str | os.PathLike):
        return given
    if _xarray.is_data_array(given):
        return _xarray.raster_of(name, given, crs and _native.wkt_of(crs))
    if isinstance(given, Mapping) or hasattr(given, "__geo_interface__"):
        mend = "give an array, a path, or for a layer a GeoDataFrame or shapely's geometries"
        raise TypeError(f"{name} is a {type(given).__name__}; {mend}")
    return Raster(name, as_array(name, given))
