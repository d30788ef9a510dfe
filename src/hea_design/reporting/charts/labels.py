"""Labels beside points, placed so that they cover neither each other nor the points."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from hea_design.reporting.charts.style import GREY, plain

MAX_LABELS = 30
_MOST_AVOIDED = 300
_WIDTHS_PX, _HEIGHT_PX = (420, 720, 1030), 420  # a plot's width follows the window
_CHARACTER_PX, _LINE_PX, _MARKER_PX = 9, 16, 12
_DISTANCES_PX = (16, 30, 46, 64)
_ANGLES = [
    math.radians(degrees) for degrees in (45, 135, 315, 225, 20, 70, 160, 110, 340, 290, 200)
]
_VEIL = "rgba(255,255,255,0.75)"  # over whiskers that cross a label
_LEADER = {"arrowcolor": GREY, "arrowwidth": 1, "arrowhead": 0, "standoff": 5, "borderpad": 0}

Spot = tuple[float, float]


class _Box(NamedTuple):
    spot: Spot  # as fractions of the plot
    width: float = _MARKER_PX
    height: float = _MARKER_PX
    right: float = 0
    up: float = 0

    def centres(self) -> Iterator[Spot]:
        for width in _WIDTHS_PX:
            yield self.spot[0] * width + self.right, self.spot[1] * _HEIGHT_PX + self.up

    def fits(self) -> bool:
        x, y = next(self.centres())
        return self.width / 2 <= x <= _WIDTHS_PX[0] - self.width / 2 and 8 <= y <= _HEIGHT_PX - 8

    def overlaps(self, other: _Box) -> bool:
        across, down = (self.width + other.width) / 2, (self.height + other.height) / 2
        pairs = zip(self.centres(), other.centres(), strict=True)
        return any(abs(x - a) < across and abs(y - b) < down for (x, y), (a, b) in pairs)


def point_labels(
    labelled: Sequence[tuple[str, Spot]], points: Sequence[Spot], ranges: Sequence[Sequence[float]]
) -> list[dict[str, Any]]:
    """Plotly annotations that keep clear of `points`. A label with no room is left to the hover."""
    (left, right), (bottom, top) = ranges

    def scaled(spot: Spot) -> Spot:
        return (spot[0] - left) / (right - left), (spot[1] - bottom) / (top - bottom)

    taken = [_Box(scaled(spot)) for spot in points[:_MOST_AVOIDED]]
    labels = []
    for text, spot in labelled if len(labelled) <= MAX_LABELS else ():
        width = _CHARACTER_PX * len(text) + 2
        for distance, angle in product(_DISTANCES_PX, _ANGLES):
            shift = (distance + width / 2 - 5) * math.cos(angle), (distance + 4) * math.sin(angle)
            box = _Box(scaled(spot), width, _LINE_PX, *shift)
            if box.fits() and not any(map(box.overlaps, taken)):
                taken.append(box)
                place = {"x": spot[0], "y": spot[1], "ax": box.right, "ay": -box.up}
                labels.append(place | {"text": f"<b>{plain(text)}</b>", "bgcolor": _VEIL} | _LEADER)
                break
    return labels
