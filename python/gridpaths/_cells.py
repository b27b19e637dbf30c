"""Lists of cells and points, checked and laid out as the Rust code takes them."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native


def pairs(
    name: str, given: ArrayLike, dtype: type[np.int64 | np.float64], width: int = 2
) -> NDArray[Any]:
    """A copy of one pair or any number of them, as n×2. Cells of a volume have the `width` 3."""
    array, are_whole = np.asarray(given), dtype is np.int64
    if array.size == 0:
        return np.empty((0, width), dtype)
    if array.dtype.kind not in ("iu" if are_whole else "iuf"):
        whole = "whole numbers, as `np.argwhere(mask)` does, or the map's coordinates as `xy`"
        raise TypeError(f"`{name}` holds {array.dtype}; give {whole if are_whole else 'numbers'}")
    if array.ndim not in (1, 2) or array.shape[-1] != width:
        one = "one pair" if width == 2 else "one (slice, row, col) of the volume"
        raise ValueError(f"`{name}` has the shape {array.shape}; give {one}, or n×{width} of them")
    return array.reshape(-1, width).astype(dtype, order="C")


def table(rows: "_native.Owned | None", width: int, dtype: type) -> NDArray[Any]:
    """What the Rust code gives, which is None if there are no rows."""
    return np.empty((0, width), dtype) if rows is None else np.asarray(rows)


def located(
    frame: _native.Frame, name: str, cells: ArrayLike | None, xy: ArrayLike | None
) -> NDArray[np.int64]:
    """The `cells`, or else those at the points `xy`."""
    if (cells is None) == (xy is None):
        raise TypeError(f"give `{name}` either as cells or in the map's coordinates")
    if xy is not None:
        return table(frame.cells_at(pairs(name, xy, np.float64)), 2, np.int64)
    found = pairs(name, () if cells is None else cells, np.int64, len(frame.shape))
    if found.size and found.min() < 0:
        bad = tuple(found[found.min(axis=1).argmin()].tolist())
        raise ValueError(f"`{name}` has the cell {bad}; rows and columns count from 0")
    return found


def one_located(
    frame: _native.Frame, name: str, cell: ArrayLike | None, xy: ArrayLike | None
) -> NDArray[np.int64]:
    found = located(frame, name, cell, xy)
    if len(found) != 1:
        raise ValueError(f"`{name}` has {len(found)} cells; give one")
    return found


def for_each(name: str, given: ArrayLike, cells: NDArray[np.int64], kind: type) -> NDArray[Any]:
    """A column with a value for each cell."""
    values = np.asarray(given)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` holds {values.dtype}; give real numbers or booleans")
    if values.shape not in ((), (len(cells),)):
        wanted = f"give one value, or {len(cells)}: one for each cell"
        raise ValueError(f"`{name}` has the shape {values.shape}; {wanted}")
    column: NDArray[Any] = np.empty((len(cells), 1), kind)
    column[:, 0] = values
    return column
