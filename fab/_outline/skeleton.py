"""The parts of the medial axis that are worth following with a tool."""

from collections import defaultdict
from functools import lru_cache

import numpy as np
import shapely

from fab._base.arrays import Floats
from fab._outline.medial import MedialAxis, medial_axis
from fab._outline.offsets import line_figure
from fab._outline.outline import Outline

_LEFT_UNCUT = 0.003  # mm; every corner of a flattened curve has a twig, which would cut less than this
_STROKE_TAPER = 0.3  # a branch whose clearance grows faster than this runs into a corner, not along a stroke


def carving_links(outline: Outline) -> Floats:
    """Return links (m, 2, 3) of x, y and clearance, whose circles between them fill the outline."""
    return _pruned(medial_axis(outline), 1.0)


def stroke_links(outline: Outline) -> Floats:
    """Return the links (m, 2, 3) that run along strokes, without those that run into corners."""
    return _pruned(medial_axis(outline), _STROKE_TAPER)


@lru_cache(maxsize=256)
def centre_lines(outline: Outline) -> list[Floats]:
    """Return lines (n, 2) along the middle of each stroke. A round or square patch gives one point."""
    lines = [line_figure(line) for line in chained(stroke_links(outline))]
    return [shapely.get_coordinates(line.simplify(_LEFT_UNCUT)) for line in lines]


def chained(links: Floats) -> list[Floats]:
    """Join links (m, 2, 3) into lines (n, 3) wherever only two meet. A link of no length is a point."""
    is_point = (links[:, 0] == links[:, 1]).all(axis=1)
    merged = shapely.line_merge(shapely.multilinestrings(shapely.linestrings(links[~is_point])))
    lines = [shapely.get_coordinates(line, include_z=True) for line in shapely.get_parts(merged)]
    return [*lines, *links[is_point, :1]]


def _pruned(axis: MedialAxis, taper: float) -> Floats:
    """Return the axis's links (m, 2, 3), less the tips of branches along which the clearance grows by at
    least `taper` times the distance.

    At a taper of one, each circle that is dropped lies inside the next. The shortfall is carried along, so it
    never adds up. A figure that is pruned right through keeps its last node.
    """
    nodes = axis.nodes.tolist()
    neighbours: dict[int, set[int]] = defaultdict(set)
    for start, end in axis.links.tolist():
        neighbours[start].add(end)
    shortfall = [0.0] * len(nodes)
    for tip in sorted(neighbours, key=lambda node: nodes[node][2]):
        while len(neighbours.get(tip, ())) == 1:
            (inner,) = neighbours[tip]
            (x, y, here), (inner_x, inner_y, there) = nodes[tip], nodes[inner]
            lost = shortfall[tip] + taper * abs(complex(inner_x - x, inner_y - y)) - (there - here)
            if lost > _LEFT_UNCUT:
                break
            shortfall[inner] = max(shortfall[inner], lost)
            del neighbours[tip]
            neighbours[inner].remove(tip)
            if there > here:
                break  # its own turn is still to come
            tip = inner
    kept = [(a, b) for a, others in neighbours.items() for b in sorted(others) or [a] if a <= b]
    return axis.nodes[np.array(kept, dtype=np.int64).reshape(-1, 2)]
