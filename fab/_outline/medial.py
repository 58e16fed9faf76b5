"""The medial axis of an outline, and the parts of it that are worth following with a tool.

It is the centres of the circles that touch the outline in two places: the inner part of the Voronoi diagram
of its sides, which pyvoronoi (Boost) builds with exact predicates on whole numbers.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyvoronoi
import shapely

from fab._base.arrays import Floats, Ints, expand
from fab._outline.contours import cross_2d
from fab._outline.outline import Outline, line_figure

AXIS_TOLERANCE = 0.001  # mm by which a chord of a curved branch may misstate the clearance

_GRID = 1e6  # whole numbers to the millimetre; 32 bits then reach two metres
_ON_OUTLINE = 1e-9  # mm
_SEGMENT_START, _SEGMENT_END = 1, 2  # Boost's source categories

_LEFT_UNCUT = 0.003  # mm; every corner of a flattened curve has a twig, which would cut less than this
_STROKE_TAPER = 0.3  # a branch whose clearance grows faster than this runs into a corner, not along a stroke


@dataclass(frozen=True, eq=False)
class MedialAxis:
    """`nodes` (n, 3) are x, y and the clearance: the distance to the outline.

    The outline's own corners come first, and `rings` lists them. Every straight piece of the axis is
    in `links` (m, 2) twice, once each way. `sites` (m, 2) gives the ends of the side that is nearest on
    the link's left; both are the same where the nearest thing is an inward corner.
    """

    nodes: Floats
    rings: list[Ints]
    links: Ints
    sites: Ints

    @property
    def widest(self) -> float:
        """The radius of the largest circle that fits."""
        return float(self.nodes[:, 2].max(initial=0.0))

    @cached_property
    def trunk(self) -> Ints:
        """The links (m, 2), each once and from its lower node, without the *twigs*: the branches into corners
        that are too blunt to need a cut. A disc's is one link, from its centre to itself.
        """
        return _pruned(self, 1.0)


@lru_cache(maxsize=256)
def medial_axis(outline: Outline) -> MedialAxis:
    """Return the outline's medial axis, in millimetres, with its curved branches divided into chords."""
    loops = [loop for ring in outline.rings if len(loop := _on_grid(ring)) >= 3]
    if not loops:
        nothing = np.empty((0, 2), dtype=np.int64)
        return MedialAxis(np.empty((0, 3)), [], nothing, nothing)
    whole = np.concatenate(loops)
    rings = np.split(np.arange(len(whole)), np.cumsum([len(loop) for loop in loops])[:-1])
    after = np.concatenate([np.roll(ring, -1) for ring in rings])
    vertices, links, sites, twins = _voronoi(whole, after)

    corners = whole / _GRID
    inward_corner = np.empty(len(whole), dtype=bool)
    inward_corner[after] = cross_2d(whole[after] - whole, whole[after[after]] - whole[after]) < 0
    points = vertices[links]
    offsets = points - nearest_on_sides(points, corners[sites])
    clearances = np.hypot(offsets[..., 0], offsets[..., 1])
    on_left = cross_2d((corners[sites[:, 1]] - corners[sites[:, 0]]), offsets.sum(axis=1)) > 0
    inside = np.where(sites[:, 0] == sites[:, 1], inward_corner[sites[:, 0]], on_left)

    nodes = np.column_stack([np.concatenate([corners, vertices]), np.zeros(len(corners) + len(vertices))])
    links = links + len(corners)
    nodes[links, 2] = clearances
    # A branch that runs into a corner ends on that corner's own node.
    nearer_end = np.linalg.norm(points[:, :, None] - corners[sites][:, None], axis=3).argmin(axis=2)
    links = np.where(clearances < _ON_OUTLINE, np.take_along_axis(sites, nearer_end, axis=1), links)

    once = np.flatnonzero(inside & (np.arange(len(links)) < twins))
    nodes, links, left, right = _divide_curved_links(nodes, links[once], sites[once], sites[twins[once]])
    used = np.union1d(np.arange(len(corners)), links)
    links = np.searchsorted(used, links)
    return MedialAxis(
        nodes[used], rings, np.concatenate([links, links[:, ::-1]]), np.concatenate([left, right])
    )


def nearest_on_sides(points: Floats, sides: Floats) -> Floats:
    """Return, for each row of points (m, k, 2), the nearest points on the line of its side (m, 2, 2)."""
    start, along = sides[:, :1], sides[:, 1:] - sides[:, :1]
    share = ((points - start) * along).sum(axis=2) / np.maximum((along * along).sum(axis=2), 1e-30)
    nearest: Floats = start + along * share[..., None]
    return nearest


def _on_grid(ring: Floats) -> Ints:
    """Round a ring to the grid, and drop points on a straight run, where the diagram has no vertex."""
    whole = np.round(ring * _GRID).astype(np.int64)
    whole = whole[(whole != np.roll(whole, 1, axis=0)).any(axis=1)]
    steps = whole - np.roll(whole, 1, axis=0)
    bends: Ints = whole[cross_2d(steps, np.roll(steps, -1, axis=0)) != 0]
    return bends


def _voronoi(whole: Ints, after: Ints) -> tuple[Floats, Ints, Ints, Ints]:
    """Return the diagram's vertices in millimetres and, for each finite half-edge between two things that do
    not touch, its ends, its site and the index of its twin.
    """
    diagram = pyvoronoi.Pyvoronoi(1)
    for side in np.stack([whole, whole[after]], axis=1).tolist():
        diagram.AddSegment(side)
    diagram.Construct()
    vertices = np.array([(vertex.X, vertex.Y) for vertex in diagram.GetVertices()]) / _GRID
    side, kind = np.array([(cell.site, cell.source_category) for cell in diagram.GetCells()]).T
    first = np.where(kind == _SEGMENT_END, after[side], side)
    last = np.where(kind == _SEGMENT_START, side, after[side])
    edges = np.array([(e.start, e.end, e.cell, e.twin, e.is_primary) for e in diagram.GetEdges()])
    kept = (edges[:, 4] == 1) & (edges[:, :2] >= 0).all(axis=1)
    place, edges = np.cumsum(kept) - 1, edges[kept]
    return vertices, edges[:, :2], np.column_stack([first, last])[edges[:, 2]], place[edges[:, 3]]


def _divide_curved_links(
    nodes: Floats, links: Ints, left: Ints, right: Ints
) -> tuple[Floats, Ints, Ints, Ints]:
    """Divide the links that swing round an inward corner, along which the clearance is not linear.

    `left` and `right` (m, 2) are the sites on each side of the links. All four are returned, with the new.
    """
    corner_on_left = (left[:, 0] == left[:, 1])[:, None]
    focus, other = np.where(corner_on_left, left, right), np.where(corner_on_left, right, left)
    places = nodes[:, 0] + 1j * nodes[:, 1]
    rays = places[links] - places[focus[:, :1]]
    sweep = np.angle(rays[:, 1] * rays[:, 0].conj()) * (focus[:, 0] == focus[:, 1])
    chords = np.ceil(np.abs(sweep) * np.sqrt(np.abs(rays).max(axis=1) / (8 * AXIS_TOLERANCE)))
    counts = np.maximum(chords, 1).astype(np.int64)

    parent, step = expand(counts)
    new, of = step > 0, parent[step > 0]
    heading = np.exp(1j * (np.angle(rays[of, 0]) + sweep[of] * step[new] / counts[of]))
    origin, start, end = places[focus[of, 0]], places[other[of, 0]], places[other[of, 1]]
    # The distance along each ray at which the other corner, or the other side, is as near.
    is_corner = start == end
    normal = np.where(is_corner, origin - start, 1j * (end - start))
    normal /= np.abs(normal)
    gap, rise = ((origin - start) * normal.conj()).real, (heading * normal.conj()).real
    reach = gap / np.where(is_corner, -2 * rise, 1 - rise)
    added = origin + reach * heading

    starts = links[parent, 0]
    starts[new] = len(nodes) + np.arange(len(added))
    ends = np.where(step == counts[parent] - 1, links[parent, 1], np.roll(starts, -1))
    nodes = np.concatenate([nodes, np.column_stack([added.real, added.imag, reach])])
    return nodes, np.column_stack([starts, ends]), left[parent], right[parent]


def split_at(ends: Floats, clearance: float) -> tuple[Floats, Ints]:
    """Cut links (m, 2, 3) where they pass `clearance`. Return the pieces, and the link each came from."""
    below = ends[:, :, 2] - clearance
    crossing = np.flatnonzero(below[:, 0] * below[:, 1] < 0)
    share = below[crossing, 0] / (below[crossing, 0] - below[crossing, 1])
    cuts = ends[crossing, 0] + (ends[crossing, 1] - ends[crossing, 0]) * share[:, None]
    pieces = np.concatenate([ends, ends[crossing]])
    pieces[crossing, 1] = pieces[len(ends) :, 0] = cuts
    return pieces, np.concatenate([np.arange(len(ends)), crossing])


def carving_links(outline: Outline) -> Floats:
    """Return links (m, 2, 3) of x, y and clearance, whose circles between them fill the outline."""
    axis = medial_axis(outline)
    return axis.nodes[axis.trunk]


@lru_cache(maxsize=256)
def stroke_links(outline: Outline) -> Floats:
    """Return the links (m, 2, 3) that run along strokes, without those that run into corners."""
    axis = medial_axis(outline)
    return axis.nodes[_pruned(axis, _STROKE_TAPER)]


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


def _pruned(axis: MedialAxis, taper: float) -> Ints:
    """Return the axis's links (m, 2), less the tips of branches along which the clearance grows by at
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
                break  # the outer loop has yet to reach that node
            tip = inner
    kept = [(a, b) for a, others in neighbours.items() for b in sorted(others) or [a] if a <= b]
    return np.array(kept, dtype=np.int64).reshape(-1, 2)
