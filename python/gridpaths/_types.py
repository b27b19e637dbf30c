"""The kinds of argument and result."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Cell: TypeAlias = tuple[int, ...]
Cells: TypeAlias = Sequence[int] | Sequence[Sequence[int]] | NDArray[Any]
Points: TypeAlias = Sequence[float] | Sequence[Sequence[float]] | NDArray[Any]
Numbers: TypeAlias = Sequence[float] | NDArray[Any]
ValueList: TypeAlias = Numbers | float | str
FilePath: TypeAlias = str | os.PathLike[str]
MapLike: TypeAlias = FilePath | ArrayLike
"""A `Map` and a DataArray are array-like too."""
Burn: TypeAlias = (
    tuple[MapLike, float | str] | tuple[MapLike, str, Mapping[Any, float | str] | FilePath]
)
"""A layer and its rate, or the field that holds each feature's, or a field and a table."""
# A DataArray or a Dask array if the map was one. Their packages may not be installed.
AnyArray: TypeAlias = NDArray[Any] | Any


class NativeRequest(NamedTuple):
    """A request as the Rust code takes it."""

    question: str
    map: Any
    keywords: dict[str, Any]
    rasters: Sequence[str] = ()


class GeoTransform(NamedTuple):
    """Where a grid lies, in GDAL's order. `x` and `y` are the outer corner of cell (0, 0)."""

    x: float
    x_per_col: float
    x_per_row: float
    y: float
    y_per_col: float
    y_per_row: float

    def at(self, row: Any, col: Any) -> tuple[Any, Any]:
        """The x and y of a position that is counted in cells from that corner."""
        return (
            self.x + col * self.x_per_col + row * self.x_per_row,
            self.y + col * self.y_per_col + row * self.y_per_row,
        )

    def position(self, x: Any, y: Any) -> tuple[Any, Any]:
        """The inverse of `at`."""
        x, y = x - self.x, y - self.y
        determinant = self.x_per_col * self.y_per_row - self.x_per_row * self.y_per_col
        return (
            (y * self.x_per_col - x * self.y_per_col) / determinant,
            (x * self.y_per_row - y * self.x_per_row) / determinant,
        )

    def directions(self) -> NDArray[np.float64]:
        """The unit vectors in x and y along which the row grows, and then the column."""
        axes = np.array([[self.x_per_row, self.y_per_row], [self.x_per_col, self.y_per_col]])
        return np.asarray(axes / np.hypot(axes[:, :1], axes[:, 1:]))

    def stretched(self, rows: int, cols: int) -> "GeoTransform":
        """The transform of cells that each cover so many of these."""
        x, x_per_col, x_per_row, y, y_per_col, y_per_row = self
        return GeoTransform(
            x, x_per_col * cols, x_per_row * rows, y, y_per_col * cols, y_per_row * rows
        )

    def transposed(self) -> "GeoTransform":
        """The transform of the same cells with their rows and columns swapped."""
        x, x_per_col, x_per_row, y, y_per_col, y_per_row = self
        return GeoTransform(x, x_per_row, x_per_col, y, y_per_row, y_per_col)

    def from_cell(self, row: float, col: float) -> "GeoTransform":
        """The transform of the part whose first cell is this."""
        x, y = self.at(row, col)
        return self._replace(x=x, y=y)
