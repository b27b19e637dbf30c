"""Users' arrays, laid out as the Rust code takes them."""

import enum
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._types import GeoTransform


class Use(enum.Flag):
    """What is done with an array's values, which decides whether they must be copied."""

    COMPARED = 0
    """They are only made into masks, so their rows may lie apart."""
    SEARCHED = enum.auto()
    """A search reads them."""
    COUNTED = enum.auto()
    """It matters what they are, and not only whether they are 0."""


class OccupancyGrid(NamedTuple):
    """A place as ROS gives it: the corner of cell (0, 0), from which y rises with the row."""

    x: float
    y: float
    width: float
    height: float


class Outline(NamedTuple):
    """Stands for values that are elsewhere."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]


@dataclass(frozen=True)
class Raster:
    """A NumPy or Dask array, or its outline, with what a file would have said of it."""

    name: str
    values: Any
    transform: GeoTransform | None = None
    wkt: str | None = None
    occupancy_grid: OccupancyGrid | None = None
    nodata: tuple[float, ...] = ()
    scale: float = 1.0
    offset: float = 0.0
    unit: str | None = None
    """That of the values, which matters if they are heights."""
    spacing: tuple[Sequence[float], str] | None = None
    """A stack's depth, height and width of a cell, and their unit."""

    def __post_init__(self) -> None:
        shape, dtype = self.values.shape, self.values.dtype
        if dtype.kind not in "biuf":
            raise TypeError(f"{self.name} holds {dtype}; give it real numbers or booleans")
        if len(shape) not in (2, 3):
            raise ValueError(f"{self.name} has the shape {shape}; give it two dimensions or three")
        if 0 in shape:
            raise ValueError(f"{self.name} has the shape {shape}; give it at least one cell")

    @property
    def is_chunked(self) -> bool:
        return is_instance(self.values, "dask.array", "Array")

    def outline(self) -> Self:
        return replace(self, values=Outline(self.values.shape, self.values.dtype))

    def part(self, box: tuple[slice, ...], block: Any) -> Self:
        """The raster whose values are the `block` that lies in `box`."""
        top, left, grid = box[-2].start, box[-1].start, self.occupancy_grid
        grid = grid and grid._replace(x=grid.x + left * grid.width, y=grid.y + top * grid.height)
        transform = self.transform and self.transform.from_cell(top, left)
        return replace(self, values=block, transform=transform, occupancy_grid=grid)

    def layer(self, use: Use) -> _native.Layer:
        values, masked = self.values, None
        if isinstance(values, Outline):
            return _native.Layer.outline(self, values.shape)
        if is_instance(values, "numpy.ma", "MaskedArray"):
            masked = None if values.mask is np.ma.nomask else laid_out(values.mask, Use.COMPARED)
        return _native.Layer(self, laid_out(np.asarray(values), use), masked)


def is_instance(given: object, module: str, name: str) -> bool:
    """As `isinstance`, but imports nothing: no object is of a class that was never imported."""
    return isinstance(given, getattr(sys.modules.get(module), name, ()))


def as_array(name: str, given: Any) -> Any:
    """Leaves masked and Dask arrays as they are."""
    if is_instance(given, "numpy.ma", "MaskedArray") or is_instance(given, "dask.array", "Array"):
        return given
    try:
        return np.asarray(given)
    except ValueError as error:
        raise ValueError(f"{name} is not a rectangle of numbers: {error}") from None


def laid_out(array: NDArray[Any], use: Use) -> NDArray[Any]:
    """The array itself if it will serve, and otherwise a copy that does."""
    dtype = array.dtype
    if dtype.kind == "b":
        array = array.view(np.uint8)
        # NumPy takes any byte but 0 as true.
        if Use.COUNTED in use and array.max() > 1:
            array = np.minimum(array, 1)
    elif dtype.kind == "f" and dtype.itemsize not in (4, 8):
        array = array.astype(np.float32 if dtype.itemsize < 4 else np.float64, order="C")
    elif not _is_native(dtype):
        array = (array if dtype.isnative else array.astype(dtype.type, order="C")).view(dtype.type)
    serves = _has_plain_rows(array) and (array.flags.c_contiguous or Use.SEARCHED not in use)
    return array if serves else array.copy(order="C")


def _is_native(dtype: np.dtype[Any]) -> bool:
    """Stricter than `isnative`. Zarr and HDF5 give "<f4" for "=f4", and PyO3 refuses that."""
    return dtype.byteorder in "=|"


def _has_plain_rows(array: NDArray[Any]) -> bool:
    """Whether each row is contiguous, in native order, and comes after the one above."""
    flags = array.flags
    if not (flags.aligned and _is_native(array.dtype)):
        return False
    if flags.c_contiguous or array.ndim != 2:
        return flags.c_contiguous
    (down, across), size = array.strides, array.itemsize
    return across == size and down % size == 0 and down >= size * array.shape[1]


def can_be_filled(array: NDArray[Any]) -> bool:
    """Whether the Rust code can write straight into it."""
    return array.flags.c_contiguous and _has_plain_rows(array)
