"""A function's arguments, as a job for the Rust code."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from . import _crs, _native, _xarray
from ._arrays import Raster, Use, as_array, laid_out
from ._map import Map
from ._options import LAYERS
from ._types import FilePath, MapLike

Question: TypeAlias = Literal[
    "safest", "route", "cheapest", "tradeoff", "walk", "arrows", "bottleneck", "field"
]
RasterName: TypeAlias = Literal["surface", "allocation", "corridor"]
Source: TypeAlias = Raster | Map | FilePath

_MARKING_LAYERS = ("walls", "hazards")
"""The keywords that take any number of layers, of which only the marked cells count."""


@dataclass(frozen=True)
class Request:
    """A question, with its layers told apart from its other options."""

    question: Question
    map: Source
    layers: Mapping[str, Sequence[Source]]
    options: Mapping[str, Any]

    @classmethod
    def of(cls, question: Question, map: MapLike, options: Mapping[str, Any]) -> Self:
        given = dict(map._options) if isinstance(map, Map) else {}
        given |= {name: value for name, value in options.items() if value is not None}
        if "crs" in given:
            given["crs"] = _crs.as_option(given["crs"])
        _check_no_raster_ends(given)
        layers = {
            name: [
                _source(f"`{name}`", _xarray.ordered_as(map, layer))
                for layer in _several(name, given.pop(name))
            ]
            for name in LAYERS
            if name in given
        }
        return cls(question, _source("the map", map), layers, given)

    def sources(self) -> Iterator[Source]:
        yield self.map
        for layers in self.layers.values():
            yield from layers

    @property
    def is_chunked(self) -> bool:
        return any(isinstance(it, Raster) and it.is_chunked for it in self.sources())

    def open(self, *rasters: RasterName) -> _native.Job:
        return _native.Job(self.question, self.main_layer(), self.keywords(), rasters)

    def main_layer(self) -> _native.Layer | FilePath:
        return self._layer(self.map, self._use())

    def keywords(self) -> dict[str, Any]:
        """The options and the layers, as the Rust code takes them."""
        keywords = as_values(self.options)
        for name, sources in self.layers.items():
            use = Use.COMPARED if name in _MARKING_LAYERS else Use.SEARCHED | Use.COUNTED
            layers = [self._layer(source, use) for source in sources]
            keywords[name] = layers if name in _MARKING_LAYERS else layers[0]
        return keywords

    def _layer(self, source: Source, use: Use) -> _native.Layer | FilePath:
        if not isinstance(source, Raster):
            return source._layer if isinstance(source, Map) else source
        if (threads := self.options.get("threads")) is not None:
            _native.check_options({"threads": threads})
        return source.layer(use, threads and int(threads))

    def _use(self) -> Use:
        if self.question != "field":
            return Use.SEARCHED | Use.COUNTED
        has_lists = "hazard_values" in self.options or "wall_values" in self.options
        return Use.COUNTED if has_lists else Use.COMPARED


def _check_no_raster_ends(options: Mapping[str, Any]) -> None:
    for name in ("start", "goal"):
        shape: Sequence[int] = getattr(options.get(name), "shape", ())
        if len(shape) >= 2 and shape[-1] > 2:
            mend = f"give (row, col) or n×2 of them, or give a raster as `{name}_places`"
            raise ValueError(f"`{name}` has the shape {shape}; {mend}")


def _several(name: str, given: Any) -> Sequence[Any]:
    """Tells a list of layers from a list of rows."""

    def is_layer(item: Any) -> bool:
        return isinstance(item, Map | str | os.PathLike) or getattr(item, "ndim", 0) >= 2

    is_list = (
        name in _MARKING_LAYERS and isinstance(given, list | tuple) and all(map(is_layer, given))
    )
    return given if is_list else [given]


def _source(name: str, given: Any) -> Source:
    if isinstance(given, Map | str | os.PathLike):
        return given
    if _xarray.is_data_array(given):
        return _xarray.raster_of(name, given)
    if isinstance(given, Mapping) or hasattr(given, "__geo_interface__"):
        raise TypeError(f"{name} is a {type(given).__name__}; for GeoJSON, give a file's path")
    return Raster(name, as_array(name, given))


def as_values(options: Mapping[str, Any]) -> dict[str, Any]:
    """Lays out the options that are dicts or arrays."""

    def as_value(given: Any) -> Any:
        if isinstance(given, Mapping):
            return list(given.items())
        if (
            isinstance(given, np.ndarray)
            and given.size
            and given.dtype.kind in "iuf"
            and given.ndim in (1, 2)
        ):
            return _native.Rows(laid_out(given.reshape(len(given), -1), Use.SEARCHED))
        return given

    return {name: as_value(given) for name, given in options.items()}


def draw(
    question: Question,
    map: MapLike,
    options: Mapping[str, Any],
    solution: _native.Solution,
    path: Path,
) -> list[str]:
    """Writes a picture over the map as it is now."""
    return Request.of(question, map, options).open().draw(solution, path)
