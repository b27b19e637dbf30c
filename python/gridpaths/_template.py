"""Rasters in the form in which their map was given."""

import math
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from . import _native, _xarray
from ._types import AnyArray, GeoTransform, MapLike


@dataclass(frozen=True)
class Template:
    """The coordinates and the CRS that results take, if the map was a DataArray."""

    array: Any = None
    """It has the map's coordinates, and none of its values."""
    has_other_crs: bool = False

    @classmethod
    def of(cls, map: MapLike, crs: object) -> Self:
        if not _xarray.is_data_array(map):
            return cls()
        array = _xarray.without_band(map)
        return cls(
            array.copy(deep=False, data=np.broadcast_to(False, array.shape)), crs is not None
        )

    def filled(self, name: str, values: Any, frame: _native.Frame) -> AnyArray:
        """`values` as a DataArray, or else as they are. The `frame` may be only part of the map."""
        if self.array is None or self.array.ndim != values.ndim:
            return values
        array, mapping, changed = self.array, _xarray.mapping_name(self.array), dict[str, Any]()
        whole, part = _xarray.raster_of("the map", array, frame.wkt).transform, frame.transform
        if whole and part and values.shape != array.shape:
            top, left = (round(offset) for offset in whole.position(part[0], part[3]))
            array = array[top : top + values.shape[0], left : left + values.shape[1]]
            moved = GeoTransform(*part)
            moved = moved.transposed() if _xarray.is_transposed(array) else moved
            changed["GeoTransform"] = " ".join(map(repr, moved))
        result = type(array)(values, coords=array.coords, dims=array.dims, name=name)
        result.attrs = {it: array.attrs[it] for it in array.attrs.keys() & {"crs", "transform"}}
        own = result.coords[mapping].attrs if mapping in result.coords else {}
        if frame.wkt and (self.has_other_crs or not (own or "crs" in result.attrs)):
            # CF's attributes would describe the old CRS.
            own = {it: own[it] for it in own.keys() & {"GeoTransform"}}
            changed |= {"spatial_ref": frame.wkt, "crs_wkt": frame.wkt}
            result.attrs.pop("crs", None)
        if changed:
            result = result.assign_coords({mapping: ((), 0, own | changed)})
        if mapping in result.coords:
            result.encoding["grid_mapping"] = mapping
        if values.dtype.kind == "f":
            result.attrs["_FillValue"] = math.nan if name == "rates" else math.inf
        elif name in ("allocation", "nearest"):
            result.attrs["_FillValue"] = -1
        return result
