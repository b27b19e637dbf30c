"""Replacements for functions of SciPy and scikit-image, in one and two dimensions.

Each has its original's signature, types and errors, so only the import changes. Among equals,
another index or route may be given.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._answer import Answer
from ._arrays import Use, can_be_filled, laid_out
from ._request import Request

__all__ = ["distance_transform_cdt", "distance_transform_edt", "route_through_array"]

_HIGHEST_RATE = 1e100
"""No search takes a higher one. Users close a cell with the largest float, which is higher."""
_CHAMFER_METRICS = {
    "chessboard": "chessboard",
    "taxicab": "manhattan",
    "cityblock": "manhattan",
    "manhattan": "manhattan",
}


def distance_transform_edt(
    input: ArrayLike,
    sampling: float | Iterable[float] | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[np.float64] | None = None,
    indices: NDArray[np.int32] | None = None,
) -> Any:
    """Measure each element's exact Euclidean distance to the nearest zero, as SciPy does.

    Parameters
    ----------
    input : array_like
        An array of one or two dimensions.
    sampling : float or sequence of float, optional
        The spacing of the elements, for all axes or for each. It may not be 0.
    return_distances, return_indices : bool, optional
        Which results to make.
    distances : ndarray of float64, optional
        An array of the input's shape, to fill in place of returning one.
    indices : ndarray of int32, optional
        Likewise, with the shape ``(input.ndim, *input.shape)``.

    Returns
    -------
    distances : ndarray of float64
        They are infinite if there is no zero, where SciPy's have no meaning.
    indices : ndarray of int32
        The position of a nearest zero on each axis, or -1 if there is none.

    Examples
    --------
    >>> distance_transform_edt([[0, 1, 1]], sampling=0.5)
    array([[0. , 0.5, 1. ]])
    """
    image = _image(input)
    results = _Results.of(
        image, np.float64, RuntimeError, (return_distances, return_indices), (distances, indices)
    )
    if not results.fill(image, "euclidean", _cell_size(sampling, image.ndim)):
        results.fill_without_zero(np.inf, -1)
    return results.returned()


def distance_transform_cdt(
    input: ArrayLike,
    metric: str | ArrayLike = "chessboard",
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[np.int32] | None = None,
    indices: NDArray[np.int32] | None = None,
) -> Any:
    """Measure each element's chamfer distance to the nearest zero, as SciPy does.

    Parameters
    ----------
    input : array_like
        An array of one or two dimensions.
    metric : {"chessboard", "taxicab", "cityblock", "manhattan"} or array_like, optional
        An array must be the structuring element of one of those.
    return_distances, return_indices : bool, optional
        Which results to make.
    distances : ndarray of int32, optional
        An array of the input's shape, to fill in place of returning one.
    indices : ndarray of int32, optional
        Likewise, with the shape ``(input.ndim, *input.shape)``.

    Returns
    -------
    distances : ndarray of int32
        They are -1 if there is no zero.
    indices : ndarray of int32
        The position of a nearest zero on each axis, or the element's own if there is none.

    Examples
    --------
    >>> distance_transform_cdt([[0, 1], [1, 1]], "taxicab").tolist()
    [[0, 1], [1, 2]]
    """
    image = _image(input)
    results = _Results.of(
        image, np.int32, ValueError, (return_distances, return_indices), (distances, indices)
    )
    if not results.fill(image, _chamfer_metric(metric, image.ndim), (1.0, 1.0)):
        results.fill_without_zero(-1, np.indices(image.shape) if return_indices else 0)
    return results.returned()


def route_through_array(
    array: ArrayLike,
    start: Iterable[int],
    end: Iterable[int],
    fully_connected: bool = True,
    geometric: bool = True,
) -> tuple[list[tuple[int, ...]], float]:
    """Find the cheapest route through an array of costs, as scikit-image does.

    Parameters
    ----------
    array : array_like
        Costs, in one or two dimensions. A cell is closed if its cost is negative, NaN or over
        1e100.
    start, end : sequence of int
        The ends. A negative index counts from the last.
    fully_connected : bool, optional
        Whether steps may be diagonal.
    geometric : bool, optional
        If true, a step costs its length times the mean of its two cells. Otherwise a route costs
        the sum of its cells.

    Returns
    -------
    path : list of tuple
        The cells from `start` to `end`.
    cost : float
        What it costs.

    Raises
    ------
    ValueError
        If an end is outside the array or closed, or there is no route.

    Examples
    --------
    >>> path, cost = route_through_array([[1, 3], [10, 12]], (0, 0), (1, 1), False)
    >>> path, float(cost)
    ([(0, 0), (0, 1), (1, 1)], 9.5)
    """
    costs = np.asarray(array)
    _check_dimensions(costs)
    first, last = _cell("start", start, costs.shape), _cell("end", end, costs.shape)
    rates = np.atleast_2d(costs)
    options: dict[str, Any] = {
        "start": first,
        "goal": last,
        "charge": "mean" if geometric else "enter",
    }
    if fully_connected:
        options |= {"moves": 8, "cut_corners": True, "equal_steps": not geometric}
    closed = (rates < 0) | (rates > _HIGHEST_RATE) if rates.dtype == np.float64 else rates < 0
    answer = Answer(Request.of("cheapest", rates, options | {"walls": closed}).open().solve())
    if answer.reason == "start_blocked":
        raise ValueError(f"the start is closed, as its cost is {rates[first]}")
    if answer.reason:
        raise ValueError("no minimum-cost path was found to the specified end point")
    path = list(zip(*answer.cells.T[-costs.ndim :].tolist(), strict=True))
    return path, np.float64(answer.cost + (0.0 if geometric else float(rates[first])))


@dataclass
class _Results:
    """The arrays that a transform fills, and those of them that it returns."""

    distances: NDArray[Any] | None
    indices: NDArray[Any] | None
    made: list[NDArray[Any]]

    @staticmethod
    def of(
        image: NDArray[Any],
        dtype: type,
        misfit: type[Exception],
        wanted: tuple[bool, bool],
        given: tuple[object, object],
    ) -> "_Results":
        if not any(wanted):
            raise RuntimeError("at least one of return_distances and return_indices must be True")
        made: list[NDArray[Any]] = []

        def array(name: str, which: int, shape: tuple[int, ...], dtype: type) -> Any:
            own = given[which]
            if not isinstance(own, np.ndarray):
                if not wanted[which]:
                    return None
                made.append(np.empty(shape, dtype))
                return made[-1]
            if not wanted[which]:
                raise RuntimeError(f"return_{name} must be True if {name} is supplied")
            if own.shape != shape:
                raise misfit(f"{name} array has wrong shape: it is {own.shape}, not {shape}")
            if own.dtype.type != dtype:
                raise misfit(f"{name} array must be {np.dtype(dtype)}, and is {own.dtype}")
            return own

        distances = array("distances", 0, image.shape, dtype)
        return _Results(distances, array("indices", 1, (image.ndim, *image.shape), np.int32), made)

    def fill(self, image: NDArray[Any], metric: str, cell_size: tuple[float, float]) -> bool:
        """Whether there was a zero to measure to."""
        if not image.size:
            return False
        rows = laid_out(_rows(image), Use.COMPARED)
        target = direct = None if self.distances is None else _rows(self.distances)
        if target is not None and not can_be_filled(target):
            direct = np.empty(rows.shape, target.dtype.type)
        nearest = None if self.indices is None else np.empty(rows.shape, np.int64)
        if not _native.zero_transform(rows, metric, cell_size, direct, nearest):
            return False
        if target is not None and direct is not target:
            target[...] = direct
        if self.indices is not None and nearest is not None:
            if image.ndim == 1:
                self.indices[...] = nearest
            else:
                np.divmod(nearest, rows.shape[1], *self.indices, casting="unsafe")
        return True

    def fill_without_zero(self, distance: float, indices: ArrayLike) -> None:
        if self.distances is not None:
            self.distances[...] = distance
        if self.indices is not None:
            self.indices[...] = indices

    def returned(self) -> Any:
        return tuple(self.made) if len(self.made) == 2 else next(iter(self.made), None)


def _image(given: ArrayLike) -> NDArray[Any]:
    image = np.asarray(given)
    if not image.ndim:
        image = image[None]
    _check_dimensions(image)
    return image if image.dtype.kind in "biuf" and image.itemsize <= 8 else image.astype(bool)


def _rows(array: NDArray[Any]) -> NDArray[Any]:
    return array if array.ndim == 2 else array[None]


def _check_dimensions(array: NDArray[Any]) -> None:
    if array.ndim not in (1, 2):
        raise ValueError(f"the array has {array.ndim} dimensions, and only 1 or 2 are supported")


def _cell_size(sampling: Any, ndim: int) -> tuple[float, float]:
    if sampling is None:
        return 1.0, 1.0
    sides = [
        abs(float(side)) for side in (sampling if np.iterable(sampling) else [sampling] * ndim)
    ]
    if len(sides) != ndim:
        raise RuntimeError(f"sampling has {len(sides)} numbers, and the input {ndim} dimensions")
    if not all(0 < side < np.inf for side in sides):
        raise ValueError(f"sampling is {sampling}, and must be finite and not 0")
    return sides[-1], sides[0]


def _chamfer_metric(metric: str | ArrayLike, ndim: int) -> str:
    if isinstance(metric, str):
        if metric not in _CHAMFER_METRICS:
            names = ", ".join(_CHAMFER_METRICS)
            raise ValueError(f"invalid metric provided: {metric!r}; use one of {names}")
        return _CHAMFER_METRICS[metric]
    element = np.asarray(metric).astype(bool)
    if element.shape != (3,) * ndim:
        raise ValueError(f"metric sizes must be equal to 3, on each of {ndim} axes")
    sides = np.abs(np.indices(element.shape) - 1).sum(axis=0)
    for name, neighbours in (("chessboard", sides > 0), ("manhattan", sides == 1)):
        if np.array_equal(element & (sides > 0), neighbours):
            return name
    raise ValueError("metric must be the structuring element of 'taxicab' or of 'chessboard'")


def _cell(name: str, index: Iterable[int], shape: tuple[int, ...]) -> tuple[int, int]:
    cell = [int(position) for position in index]
    if len(cell) != len(shape) or not all(-n <= at < n for at, n in zip(cell, shape, strict=True)):
        raise ValueError(f"{name} points must all be within the costs array, and {cell} is not")
    return (cell[0] % shape[0] if len(shape) == 2 else 0), cell[-1] % shape[-1]
