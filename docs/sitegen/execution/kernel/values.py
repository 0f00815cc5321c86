"""A notebook's results as plain JSON."""

import math
from collections.abc import Mapping
from itertools import product
from numbers import Integral, Real
from typing import Any

import numpy as np

MOST_NUMBERS = 1000


def quotable(value: Any, room: int = MOST_NUMBERS) -> Any:
    """A number, or a small nest of them keyed by text, for prose to quote. Otherwise None."""
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, np.ndarray) and value.size <= room:
        return quotable(value.tolist(), room)
    if isinstance(value, Mapping | list | tuple) and 0 < len(value) <= room:
        items = value.items() if isinstance(value, Mapping) else enumerate(value)
        # Halving the room at each level ends a list that contains itself.
        inner = {str(key): quotable(item, room // max(2, len(value))) for key, item in items}
        return {key: item for key, item in inner.items() if item is not None} or None
    return None


def every_frame(explorer: Any) -> dict[str, Any]:
    """All that `explorer.js` needs to draw an `rnnlab.explore.Explorer`."""
    settings = product(*(control.values for control in explorer.controls))
    return {
        "xlabel": explorer.xlabel,
        "ylabel": explorer.ylabel,
        "log": explorer.log,
        "controls": [
            {
                "kind": type(control).__name__,
                "label": control.label,
                "values": [f"{v:g}" if isinstance(v, float) else str(v) for v in control.values],
                "start": control.start_index,
            }
            for control in explorer.controls
        ],
        "frames": [_frame(explorer.frame(*values)) for values in settings],
    }


def _frame(frame: Any) -> dict[str, Any]:
    return {
        "x": _points(frame.x),
        "lines": [vars(line) | {"y": _points(line.y)} for line in frame.lines],
        "band": None if frame.band is None else [_points(edge) for edge in frame.band],
        "band_colour": frame.band_colour,
        "caption": frame.caption,
    }


def _points(values: Any) -> list[float | None]:
    """Five digits are finer than any screen."""
    return [float(f"{v:.5g}") if math.isfinite(v) else None for v in np.asarray(values, float)]
