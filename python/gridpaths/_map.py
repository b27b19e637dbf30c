"""Maps from files."""

from functools import partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _crs, _native
from ._options import ReadOptions
from ._signature import with_options
from ._types import FilePath

_LASTING_OPTIONS = ("cell_size", "crs", "max_cells")
"""The options of `read` that say nothing of decoding, and hold for every later question."""


class Map:
    """A file's values, with its obstacles, coordinates and defaults. `read` makes one."""

    def __init__(self, path: FilePath, options: dict[str, Any]) -> None:
        self._path, self._read_options = path, options
        self._absolute_path = str(Path(path).absolute())
        self._layer = _native.read(path, options)
        self._options = {name: options[name] for name in _LASTING_OPTIONS if name in options}

    @property
    def values(self) -> NDArray[Any]:
        """The numbers, in the file's own type. They are read-only."""
        return np.asarray(self._layer.values())

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        rows, cols = self.values.shape
        return rows, cols

    @property
    def nodata(self) -> NDArray[np.bool_]:
        """The cells that have no data."""
        return np.asarray(self._layer.nodata()).view(bool)

    @property
    def walls(self) -> NDArray[np.bool_]:
        """The cells that are obstacles or have no data."""
        return np.where(self._layer.obstacles(), True, self.nodata)

    @property
    def format(self) -> str:
        """What kind of file it was, such as "geotiff" or "ros"."""
        return self._layer.format

    @property
    def transform(self) -> tuple[float, ...] | None:
        """GDAL's six numbers, as `Affine.from_gdal` takes them, if the map has coordinates."""
        numbers = self._layer.transform
        return None if numbers is None else tuple(numbers)

    @property
    def crs(self) -> str | None:
        """The coordinate reference system as well-known text: that of `crs`, or the file's."""
        return _crs.as_wkt(self._options["crs"]) if "crs" in self._options else self._layer.wkt

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle holds the path, so the file is read again."""
        return partial(read, **self._read_options), (self._absolute_path,)

    def __repr__(self) -> str:
        rows, cols = self.shape
        return f"<Map {str(self._path)!r}: {self.format}, {rows}×{cols} of {self.values.dtype}>"


@with_options
def read(path: FilePath, **options: Unpack[ReadOptions]) -> Map:
    """Read a map once, for any number of questions.

    Parameters
    ----------
    path : str or path
        Delimited text, a character grid, JSON, NPY, an image, a ROS map's YAML, a Moving AI map,
        a GeoTIFF or an ASCII raster.

    Returns
    -------
    Map
        It serves wherever a map or a layer is taken.
    """
    given = {name: value for name, value in options.items() if value is not None}
    if "crs" in given:
        given["crs"] = _crs.as_option(given["crs"])
    return Map(path, given)
