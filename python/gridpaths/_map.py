"""Maps from files, and arrays that are given a place."""

from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _crs, _native
from ._arrays import OccupancyGrid, Raster, Use, as_array
from ._options import ReadOptions
from ._signature import with_options
from ._types import FilePath, GeoTransform

_LASTING_OPTIONS = ("cell_size", "sampling", "crs", "max_cells")
"""The options of `read` that say nothing of decoding, and hold for every later question."""


class Map:
    """Values with their obstacles, coordinates and defaults: a file's from `read`, or an array's.

    Parameters
    ----------
    values : array_like
        It is not copied, so each question sees it as it is then.
    origin : (x, y), optional
        The outer corner of cell (0, 0), in metres. As in ROS, y rises with the row.
    cell_size : float or (width, height), optional
        In metres.

    Examples
    --------
    >>> import gridpaths as gp
    >>> gp.route(Map([[0, 0], [0, 0]], origin=(10, 20), cell_size=0.5)).points.tolist()
    [[10.25, 20.25], [10.75, 20.75]]
    """

    def __init__(
        self,
        values: ArrayLike,
        *,
        origin: tuple[float, float] = (0, 0),
        cell_size: float | tuple[float, float] = 1,
    ) -> None:
        (x, y), (width, height) = map(float, origin), map(float, np.broadcast_to(cell_size, 2))
        self._live: Raster | None = Raster(
            "the map",
            as_array("the map", values),
            occupancy_grid=OccupancyGrid(x, y, width, height),
        )
        if self._live.values.ndim == 3:
            raise ValueError("a volume has no x and y; give the array itself, with `sampling`")
        self._read: _native.Layer | None = None
        self._options: dict[str, Any] = {}
        # A bad origin or size is an error now.
        _ = self._layer

    @classmethod
    def _of(cls, layer: _native.Layer, options: dict[str, Any]) -> Self:
        map = cls.__new__(cls)
        map._live, map._read, map._options = None, layer, options
        return map

    @property
    def _layer(self) -> _native.Layer:
        layer = self._live.layer(Use.SEARCHED) if self._live else self._read
        assert layer
        return layer

    @property
    def values(self) -> NDArray[Any]:
        """The numbers, in their own type. A file's are read-only."""
        return np.asanyarray(self._live.values if self._live else self._layer.values())

    @property
    def shape(self) -> tuple[int, ...]:
        """The rows and the columns, after the slices of a volume."""
        return self.values.shape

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
        return _native.wkt_of(self._options["crs"]) if "crs" in self._options else self._layer.wkt

    def _as_raster(self) -> Raster:
        values, layer = np.ma.masked_array(self.values, self.nodata), self._layer
        transform = GeoTransform(*layer.transform) if layer.transform else None
        return Raster(
            layer.name, values, transform, self.crs, unit=layer.unit, spacing=layer.spacing
        )

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype) if copy else np.asarray(self.values, dtype)

    def __getstate__(self) -> dict[str, Any]:
        """Every later release must read this."""
        if self._live and self._live.occupancy_grid:
            x, y, width, height = self._live.occupancy_grid
            return {"values": self.values, "origin": (x, y), "cell_size": (width, height)}
        return {"layer": self._layer.to_bytes(), "options": self._options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "layer" in state:
            self.__dict__ = self._of(
                _native.Layer.from_bytes(state["layer"]), state["options"]
            ).__dict__
        else:
            Map.__init__(self, **state)

    def __repr__(self) -> str:
        sides = "×".join(map(str, self.shape))
        kind = "Map" if self._live else f"Map {self._layer.name!r}: {self.format},"
        return f"<{kind} {sides} of {self.values.dtype}>"


@with_options
def read(path: FilePath, **options: Unpack[ReadOptions]) -> Map:
    """Read a map once, for any number of questions.

    Parameters
    ----------
    path : str or path
        Delimited text, a character grid, JSON, NPY, an image, a ROS map's YAML, a Moving AI map,
        a GeoTIFF, a TIFF stack or an ASCII raster.

    Returns
    -------
    Map
        It serves wherever a map or a layer is taken.
    """
    given = {name: value for name, value in options.items() if value is not None}
    if "crs" in given:
        given["crs"] = _crs.as_text(given["crs"])
    lasting = {name: given[name] for name in _LASTING_OPTIONS if name in given}
    return Map._of(_native.read(path, given), lasting)
