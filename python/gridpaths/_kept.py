"""What a planner, its answers and its flow fields share."""

from pathlib import Path
from typing import Any

import numpy as np

from . import _native
from ._locks import new_lock
from ._template import Template
from ._types import AnyArray


class KeptMap:
    """The Rust planner, and the lock that every call of it must hold."""

    def __init__(self, native: _native.Planner, template: Template) -> None:
        self.native, self.template = native, template
        self.frame, self.lock = native.frame, new_lock()

    def draw(self, solution: _native.Solution, path: Path) -> list[str]:
        with self.lock:
            return self.native.draw(solution, path)

    def solution_of(self, routes: _native.Routes, position: int) -> _native.Solution:
        with self.lock:
            return self.native.solution_of(routes, position)

    def raster(self, name: str, values: Any) -> AnyArray:
        return self.template.filled(name, np.asarray(values), self.frame)
