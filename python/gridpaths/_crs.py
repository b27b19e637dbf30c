"""The option `crs`, which may also be a CRS of rasterio's or pyproj's."""

from typing import Any

import numpy as np

from . import _native
from ._arrays import Raster, Use
from ._types import GeoTransform


def as_option(crs: Any) -> Any:
    """In a form that the Rust code takes."""
    return (crs.to_epsg() or str(crs)) if hasattr(crs, "to_epsg") else crs


def as_wkt(crs: Any) -> str | None:
    """As well-known text, which a job on one cell looks up."""
    cell = Raster("the map", np.zeros((1, 1)), transform=GeoTransform(0, 1, 0, 0, 0, -1))
    options = {"crs": as_option(crs)}
    return _native.Job("bottleneck", cell.layer(Use.SEARCHED, None), options, ()).frame.wkt
