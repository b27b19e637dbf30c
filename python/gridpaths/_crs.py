"""The coordinate reference systems of rasterio and pyproj, as text that the Rust code takes."""

from typing import Any


def as_text(crs: Any) -> Any:
    """Leaves any other value as it is."""
    if not hasattr(crs, "to_wkt"):
        return crs
    code = crs.to_epsg(100)
    # Version 1 is the one whose every system can be converted.
    return f"EPSG:{code}" if code else crs.to_wkt(version="WKT1_GDAL")
