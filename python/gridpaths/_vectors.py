"""GeoPandas' and shapely's shapes, and pandas' tables."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from . import _crs, _native
from ._arrays import is_instance


class TextFile(NamedTuple):
    """A file's bytes, which messages call `name`."""

    name: str
    content: bytes


def is_shapes(given: object) -> bool:
    """Whether it is a GeoDataFrame, a GeoSeries, a geometry, or a list or an array of those."""
    if isinstance(given, list | tuple) or (isinstance(given, np.ndarray) and given.dtype == object):
        return len(given) > 0 and all(it is None or _is_geometry(it) for it in given)
    kinds = [
        ("geopandas", "GeoDataFrame"),
        ("geopandas", "GeoSeries"),
        ("geopandas.array", "GeometryArray"),
    ]
    return _is_geometry(given) or any(is_instance(given, *kind) for kind in kinds)


def _is_geometry(given: object) -> bool:
    return is_instance(given, "shapely", "Geometry")


def shapes_of(name: str, given: Any, *, with_fields: bool) -> _native.Shapes:
    import shapely

    crs, fields = getattr(given, "crs", None), list[tuple[str, Sequence[str]]]()
    if is_instance(given, "geopandas", "GeoDataFrame"):
        for column, values in given.items() if with_fields else ():
            if column != given.geometry.name:
                fields.append((str(column), values.astype(str).where(values.notna(), "").tolist()))
        given = given.geometry
    geometries = np.atleast_1d(np.asarray(given, dtype=object))
    return _native.Shapes(name, shapely.to_wkb(geometries).tolist(), _crs.as_text(crs), fields)


def is_table(given: object) -> bool:
    """Whether it is a DataFrame that names its columns. Any other is an array."""
    frame: Any = given
    return is_instance(given, "pandas", "DataFrame") and all(isinstance(it, str) for it in frame)


def table_of(name: str, frame: Any) -> TextFile:
    """As CSV, so that it is read by the rules of a table. An index that has a name is a column."""
    return TextFile(name, frame.to_csv(index=frame.index.name is not None).encode())
