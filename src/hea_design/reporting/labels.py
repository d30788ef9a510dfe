"""Labels beside points, placed so that they cover neither each other nor the points."""

import math
from collections.abc import Sequence
from itertools import product
from typing import Any

from hea_design.reporting.style import GREY, plain

MAX_LABELS = 30
_PLOT_PX = (420, 340)  # the smallest that a plot gets; in a larger one, labels are further apart
_CHARACTER_PX, _LINE_PX, _MARKER_PX = 8, 15, 11
_DISTANCES_PX = (16, 30, 46, 64)
_ANGLES = [
    math.radians(degrees) for degrees in (45, 135, 315, 225, 20, 70, 160, 110, 340, 290, 200)
]

Box = tuple[float, float, float, float]  # centre x and y, width, height


def point_labels(
    texts: Sequence[str], xy: Sequence[tuple[float, float]], ranges: Sequence[Sequence[float]]
) -> list[dict[str, Any]]:
    """Plotly annotations. A label that has no room is left to the hover text."""
    pixels = [
        [
            size * (v - low) / (high - low)
            for v, (low, high), size in zip(point, ranges, _PLOT_PX, strict=True)
        ]
        for point in xy
    ]
    taken: list[Box] = [(x, y, _MARKER_PX, _MARKER_PX) for x, y in pixels]
    labels = []
    for text, point, (x, y) in zip(
        texts if len(xy) <= MAX_LABELS else (), xy, pixels, strict=False
    ):
        width = _CHARACTER_PX * len(text) + 2
        for distance, angle in product(_DISTANCES_PX, _ANGLES):
            right = (distance + width / 2 - 5) * math.cos(angle)
            up = (distance + 2) * math.sin(angle)
            box = (x + right, y + up, width, _LINE_PX)
            if _is_inside(box) and not any(_overlap(box, other) for other in taken):
                taken.append(box)
                labels.append(
                    {
                        "x": point[0],
                        "y": point[1],
                        "ax": right,
                        "ay": -up,
                        "text": f"<b>{plain(text)}</b>",
                    }
                    | {
                        "arrowcolor": GREY,
                        "arrowwidth": 1,
                        "arrowhead": 0,
                        "standoff": 5,
                        "borderpad": 0,
                    }
                )
                break
    return labels


def _is_inside(box: Box) -> bool:
    return all(box[i + 2] / 2 <= box[i] <= _PLOT_PX[i] - box[i + 2] / 2 for i in (0, 1))


def _overlap(first: Box, second: Box) -> bool:
    return all(abs(first[i] - second[i]) < (first[i + 2] + second[i + 2]) / 2 for i in (0, 1))
