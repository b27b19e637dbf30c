"""The questions, chunk by chunk on Dask. Only a Dask array among the arguments imports this.

Rust states every task and builds every answer: see `grid_job::chunked`. This package gives each
task the blocks that it reads, and has Dask run it.
"""

from .questions import answer, costs, distances, nearest

__all__ = ["answer", "costs", "distances", "nearest"]
