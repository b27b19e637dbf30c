"""DataArrays in, by rioxarray's conventions and CF's."""

import importlib
import math
import re
import sys
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from . import _native
from ._arrays import Raster, as_array, is_instance
from ._types import GeoTransform

_NODATA_ATTRIBUTES = ("_FillValue", "missing_value", "fill_value", "nodata", "nodatavals")
_UNEVENNESS = 0.01
"""The share of a cell by which a coordinate may miss its place, as a layer's cells may."""
_METRES = {"m": 1.0, "meter": 1.0, "metre": 1.0, "km": 1e3, "kilometer": 1e3, "kilometre": 1e3}
_FEET = {"ft": 0.3048, "foot": 0.3048, "feet": 0.3048, "us_survey_foot": 1200 / 3937}


class _Axis(NamedTuple):
    first_centre: float
    spacing: float
    """It is 0 if there is one centre."""


def is_data_array(given: object) -> bool:
    return is_instance(given, "xarray", "DataArray")


def raster_of(name: str, given: Any, crs: str | None = None) -> Raster:
    """`crs` is well-known text that takes the place of the array's own."""
    array = without_band(_with_named_axes(given))
    values, attributes = as_array(name, array.data), _of_own_band(array)
    if is_unsigned := values.dtype.kind == "i" and attributes.get("_Unsigned") == "true":
        values = values.astype(f"u{values.dtype.itemsize}")
    wkt = _wkt(array) if array.ndim == 2 else None
    transform = _transform(name, array, crs or wkt) if array.ndim == 2 and array.size else None
    spacing = _spacing(name, array) if array.ndim == 3 and array.size else None
    raster = Raster(name, values, transform=transform, wkt=transform and wkt, spacing=spacing)
    if array.dtype.kind == "b":
        # A comparison keeps the attributes of what was compared, and they say nothing of it.
        return raster
    declared = [attributes[key] for key in _NODATA_ATTRIBUTES if key in attributes]
    if "rioxarray" in sys.modules:
        # `set_nodata` tells only the accessor.
        declared.append(given.rio._nodata)
    numbers = [
        float(it)
        for value in declared
        for it in np.ravel(value)
        if isinstance(it, np.number | int | float)
    ]
    if is_unsigned:
        numbers = [it % 256**values.dtype.itemsize for it in numbers]
    return replace(
        raster,
        nodata=tuple(dict.fromkeys(numbers)),
        scale=float(np.ravel(attributes.get("scale_factor", attributes.get("scales", 1)))[0]),
        offset=float(np.ravel(attributes.get("add_offset", attributes.get("offsets", 0)))[0]),
        unit=unit if isinstance(unit := attributes.get("units"), str) else None,
    )


def _of_own_band(array: Any) -> dict[str, Any]:
    """The attributes. One band of several keeps a tuple with a value for each."""
    attributes, band = dict(array.attrs), array.coords.get("band")
    at = int(band) - 1 if band is not None and not band.ndim and band.dtype.kind in "iu" else 0
    for name in attributes.keys() & {"units", "scales", "offsets", "nodatavals"}:
        if isinstance(each := attributes[name], tuple | list) and each:
            attributes[name] = each[at if 0 <= at < len(each) else 0]
    return attributes


def ordered_as(map: Any, layer: Any) -> Any:
    """A layer that has the map's dimensions, with them in the map's order."""
    if is_data_array(map) and is_data_array(layer):
        dims = without_band(map).dims
        if set(without_band(layer).dims) == set(dims) and layer.dims[-len(dims) :] != dims:
            return layer.transpose(..., *dims)
    return layer


def _with_named_axes(array: Any) -> Any:
    """`set_spatial_dims` tells only the accessor."""
    x_dim = array.rio._x_dim if "rioxarray" in sys.modules else None
    if x_dim not in array.coords or _is_x(array, x_dim):
        return array
    return array.assign_coords({x_dim: array.coords[x_dim].assign_attrs(axis="X")})


def without_band(array: Any) -> Any:
    return array[0] if array.ndim == 3 and array.dims[0] == "band" and len(array) == 1 else array


def mapping_name(array: Any) -> str:
    """That of the coordinate whose attributes have the CRS."""
    return str(
        array.encoding.get("grid_mapping") or array.attrs.get("grid_mapping") or "spatial_ref"
    )


def _mapping(array: Any) -> dict[str, Any]:
    name = mapping_name(array)
    return dict(array.coords[name].attrs) if name in array.coords else {}


def _wkt(array: Any) -> str | None:
    mapping = _mapping(array)
    wkt: str | None = mapping.get("spatial_ref") or mapping.get("crs_wkt")
    if not wkt and ("grid_mapping_name" in mapping or "crs" in array.attrs):
        # These forms of a CRS take PROJ to read. The import gives arrays their `rio`.
        importlib.import_module("rioxarray")
        wkt = array.rio.crs and array.rio.crs.to_wkt()
    if not wkt and any(_is_longitude(array, dim) for dim in array.dims):
        return _native.wkt_of("EPSG:4326")
    return wkt


def _said(array: Any, dim: Any, attribute: str) -> str:
    return str(array.coords[dim].attrs.get(attribute, "")).lower() if dim in array.coords else ""


def _is_longitude(array: Any, dim: Any) -> bool:
    unit, names = _said(array, dim, "units"), (str(dim).lower(), _said(array, dim, "standard_name"))
    is_named = not {"lon", "longitude"}.isdisjoint(names) and (not unit or unit.startswith("deg"))
    return is_named or bool(re.fullmatch("degrees?[_ ]?e(ast)?", unit))


def _is_x(array: Any, dim: Any) -> bool:
    said = {str(dim).lower(), _said(array, dim, "axis"), _said(array, dim, "standard_name")}
    return _is_longitude(array, dim) or not said.isdisjoint(
        {"x", "easting", "projection_x_coordinate"}
    )


def _is_y(array: Any, dim: Any) -> bool:
    said = {str(dim).lower(), _said(array, dim, "axis"), _said(array, dim, "standard_name")}
    return not said.isdisjoint({"y", "lat", "latitude", "northing", "projection_y_coordinate"})


def is_transposed(array: Any) -> bool:
    """Whether x runs down the rows."""
    return _is_x(array, array.dims[-2]) or _is_y(array, array.dims[-1])


def _stored_transform(array: Any) -> GeoTransform | None:
    if words := str(_mapping(array).get("GeoTransform", "")).split():
        return GeoTransform(*map(float, words))
    if "transform" in array.attrs:
        a, b, c, d, e, f = map(float, tuple(array.attrs["transform"])[:6])
        return GeoTransform(c, a, b, f, d, e)
    return None


def _transform(name: str, array: Any, wkt: str | None) -> GeoTransform | None:

    x_dim, y_dim = array.dims if is_transposed(array) else array.dims[::-1]
    stored = _stored_transform(array)
    if stored and (stored.x_per_row or stored.y_per_col or not array.coords.keys() & array.dims):
        transform = _sliced(name, stored, array, x_dim, y_dim)
    elif array.coords.keys() & array.dims:
        (x, width), (y, height) = (_axis(name, array, dim, wkt) for dim in (x_dim, y_dim))
        # An axis of one cell has no spacing. The file's is the best guess, and then the other's.
        width = width or (stored and stored.x_per_col) or abs(height) or 1.0
        height = height or (stored and stored.y_per_row) or -abs(width)
        if math.isclose(abs(width), abs(height), rel_tol=1e-9):
            height = math.copysign(width, height)
        transform = GeoTransform(x - width / 2, width, 0.0, y - height / 2, 0.0, height)
    else:
        return None
    return transform.transposed() if is_transposed(array) else transform


def _spacing(name: str, array: Any) -> tuple[list[float], str] | None:
    """That of a volume's coordinates, and their unit."""
    if others := {"band", "channel", "c", "time", "t"} & {str(it).lower() for it in array.dims}:
        mend = "select one, or for a volume give its `.data`"
        raise ValueError(f"{name} has the shape {array.shape}, with {others.pop()!r} in it; {mend}")
    if not array.coords.keys() & array.dims:
        return None
    units = {_said(array, dim, "units") for dim in array.dims}
    if len(units) > 1 or any(_is_longitude(array, dim) for dim in array.dims):
        mend = "give its `.data`, with `sampling`"
        raise ValueError(f"{name} is a volume whose axes are not in one unit of length; {mend}")
    sides, unit = [abs(_axis(name, array, dim, None).spacing) for dim in array.dims], units.pop()
    return [side or max(sides) or 1.0 for side in sides], unit if _factor(unit, None) == 1 else "m"


def _sliced(name: str, stored: GeoTransform, array: Any, x_dim: Any, y_dim: Any) -> GeoTransform:
    """A slice keeps its file's transform, and only rioxarray's `xc` and `yc` say where it lies."""
    if not {"xc", "yc"} <= array.coords.keys():
        return stored
    xs, ys = (array.coords[it].transpose(y_dim, x_dim).data for it in ("xc", "yc"))
    rows, cols = xs.shape
    (top, left), (below, _), (_, beside), (bottom, right) = (
        stored.position(float(xs[at]), float(ys[at]))
        for at in ((0, 0), (min(1, rows - 1), 0), (0, min(1, cols - 1)), (-1, -1))
    )
    down, across = round(below - top) or 1, round(beside - left) or 1
    if (round(bottom - top), round(right - left)) != (down * (rows - 1), across * (cols - 1)):
        raise ValueError(f"{name} has uneven coordinates; resample it, or give its `.data`")
    corner = round(top - 0.5) + (1 - down) / 2, round(left - 0.5) + (1 - across) / 2
    return stored.from_cell(*corner).stretched(down, across)


def _axis(name: str, array: Any, dim: str, wkt: str | None) -> _Axis:
    mend = "or give its `.data` as a plain grid"
    if dim not in array.coords or array.coords[dim].dtype.kind not in "iuf":
        raise ValueError(f"{name} has no numbers as coordinates of {dim!r}; assign some, {mend}")
    stored, factor = array.coords[dim].values, _factor(_said(array, dim, "units"), wkt)
    centres = stored.astype(np.float64) * factor
    if len(centres) == 1:
        return _Axis(float(centres[0]), 0.0)
    even, step = np.linspace(centres[0], centres[-1], len(centres), retstep=True)
    rounding = factor * float(np.spacing(np.abs(stored).max())) if stored.dtype.kind == "f" else 0.0
    if not (step and np.abs(centres - even).max() <= _UNEVENNESS * abs(step) + rounding):
        raise ValueError(f"{name} has uneven coordinates of {dim!r}; resample it, {mend}")
    # The shortest decimal that the coordinates cannot tell from the spacing is the one meant.
    doubt = 2 * rounding / (len(centres) - 1)
    decimals = (float(f"{step:.{digits}g}") for digits in range(1, 18))
    return _Axis(float(centres[0]), next(it for it in decimals if abs(it - step) <= doubt))


def _factor(unit: str, wkt: str | None) -> float:
    """What brings coordinates in a `unit` such as "km" or "1000 meter" to that of the CRS."""
    parts = re.fullmatch(r"\s*(\d[\d.e+-]*)?\s*([a-z_]+?)s?\s*", unit)
    own = wkt and _native.metres_per_unit(wkt)
    # With no CRS, feet are the map's unit.
    if not parts or not (metres := (_METRES | _FEET if own else _METRES).get(parts[2])):
        return 1.0
    factor = float(parts[1] or 1) * metres / (own or 1)
    # "ft" stands for either foot.
    return 1.0 if math.isclose(factor, 1, rel_tol=1e-5) else factor
