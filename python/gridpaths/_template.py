"""Rasters in the form in which their map was given."""

from collections.abc import Mapping
from typing import Any

from . import _crs, _native, _xarray
from ._types import AnyArray, MapLike


class Template:
    """The coordinates and the CRS that results take, if the map was a DataArray."""

    def __init__(self, map: MapLike, options: Mapping[str, Any]) -> None:
        self._array: Any = map if _xarray.is_data_array(map) else None
        self._crs = options.get("crs")

    def filled(self, name: str, values: Any, frame: _native.Frame | None = None) -> AnyArray:
        """`values` as a DataArray, or else as they are. The `frame` may be only part of the map."""
        if self._array is None:
            return values
        top, left = 0, 0
        whole, part = _xarray.raster_of("the map", self._array).transform, frame and frame.transform
        if whole and part:
            top, left = (round(offset) for offset in whole.position(part[0], part[3]))
        rows, cols = values.shape
        window = slice(top, top + rows), slice(left, left + cols)
        result = _xarray.like(self._array, values, name, window)
        return result if self._crs is None else _xarray.with_crs(result, _crs.as_wkt(self._crs))
