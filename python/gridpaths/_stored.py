"""An answer without its map, as JSON. `python/src/stored.rs` reads it, and pickles hold it."""

import json
import math

import numpy as np

from ._types import GeoTransform

_MOST_PICTURED_SIDE = 4096


def coarsened(text: str) -> str:
    """The same route on cells so large that a picture can be made of them all."""
    whole = json.loads(text)
    answer, map = whole["answer"], whole["map"]
    factor = math.ceil(max(map["shape"]) / _MOST_PICTURED_SIDE)
    if factor == 1:
        return text
    for record in (map, answer, *answer.get("front", ()), *whole.get("routes", ())):
        for name in record.keys() & {"starts", "goals", "cells", "waypoints", "pinch"}:
            record[name] = (np.array(record[name], np.int64) // factor).tolist()
        if "line" in record:
            record["line"] = ((np.array(record["line"]) + 0.5) / factor - 0.5).tolist()
    map["shape"] = [math.ceil(side / factor) for side in map["shape"]]
    transform = GeoTransform(*map["transform"] or (0, 1, 0, 0, 0, 1))
    map["transform"] = transform.stretched(factor, factor)
    return json.dumps(whole)
