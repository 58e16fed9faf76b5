"""Divides an outline into strips, by rays that run from its medial axis straight out to its edge."""

from typing import NamedTuple

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, expand
from fab._outline.medial import MedialAxis, nearest_on_sides

_APART = 0.0005  # mm; nodes any nearer count as one, and a cut any nearer to a node or a cut is left out
_AT_CORNER = 1e-7  # mm


class Rays(NamedTuple):
    """Rays in their order round the outline, with the figure on the right.

    Ray i runs from `on_axis[starts[i]]` to `on_outline[ends[i]]`, and `rings[i]` numbers the ring that it
    ends on. `on_axis` (n, 3) are x, y and the clearance, and `on_outline` (b, 2) are x and y.
    """

    on_axis: Floats
    on_outline: Floats
    starts: Ints
    ends: Ints
    rings: Ints
    ends_at_corner: Bools

    @property
    def following(self) -> Ints:
        """For each ray, the index of the next round the same ring."""
        following = np.arange(1, len(self.rings) + 1)
        is_last = np.diff(self.rings, append=-1) != 0
        following[is_last] = np.searchsorted(self.rings, self.rings[is_last])
        return following

    def only(self, is_kept: Bools) -> "Rays":
        """Return the rays that a mask keeps."""
        starts, ends, rings = self.starts[is_kept], self.ends[is_kept], self.rings[is_kept]
        return Rays(self.on_axis, self.on_outline, starts, ends, rings, self.ends_at_corner[is_kept])


def rays_of(axis: MedialAxis, cuts: Floats) -> Rays:
    """Return the rays from the nodes of the axis's `trunk`, and from further points along its links.

    `cuts` (m, k) gives those points, as shares of the length of each of the trunk's links. Any that is not
    between 0 and 1 is ignored. The axis must not be empty.
    """
    order, rings = _walk(axis)
    links, sites = axis.links[order], axis.sites[order]
    cut_points, cut_counts = _cut_points(axis.nodes[axis.trunk], cuts)
    on_axis = np.concatenate([axis.nodes, cut_points])
    link, origins = _points_passed(axis, links, cut_counts)

    # A twig gives just one ray, from where it leaves the trunk to its corner of the outline.
    is_cut = origins >= len(axis.nodes)
    is_on_trunk = is_cut | np.isin(origins, axis.trunk)
    is_kept = is_on_trunk | (origins < sum(map(len, axis.rings)))
    roots = origins[_next_marked(is_on_trunk, rings[link])]
    starts = _merged_points(axis, len(on_axis))[roots[is_kept]]
    link, origins = link[is_kept], origins[is_kept]

    on_outline, ends = _ray_ends(axis, on_axis[origins, :2], sites[link])
    return Rays(on_axis, on_outline, starts, ends, rings[link], ends_at_corner=ends < len(axis.nodes))


def _walk(axis: MedialAxis) -> tuple[Ints, Ints]:
    """Return the indices of the links in the order of a walk round each ring, and a number for their ring.

    A link runs against the side on its left. So the next has on its left the same side, or the corner where
    that side starts, or the side before.
    """
    before = {
        int(end): int(start) for ring in axis.rings for start, end in zip(np.roll(ring, 1), ring, strict=True)
    }
    rows = np.hstack([axis.links, axis.sites]).tolist()
    unwalked = {(start, first, last): index for index, (start, _, first, last) in enumerate(rows)}
    order: list[int] = []
    lengths = []
    while unwalked:
        begun, index = len(order), unwalked.popitem()[1]
        while index >= 0:
            order.append(index)
            _, node, first, last = rows[index]
            onward = (node, first, last), (node, first, first), (node, before[first], first)
            index = next((unwalked.pop(key) for key in onward if key in unwalked), -1)
        lengths.append(len(order) - begun)
    return np.array(order), np.repeat(np.arange(len(lengths)), lengths)


def _cut_points(links: Floats, cuts: Floats) -> tuple[Floats, Ints]:
    """Return the points (c, 3) at these shares (m, k) of links (m, 2, 3), in order, and each link's count."""
    lengths = np.linalg.norm(links[:, 1, :2] - links[:, 0, :2], axis=1, keepdims=True)
    shares = np.sort(np.clip(cuts, 0, 1), axis=1)
    is_apart = (np.diff(shares, axis=1, prepend=0) * lengths > _APART) & ((1 - shares) * lengths > _APART)
    cut = links[np.nonzero(is_apart)[0]]
    points = cut[:, 0] + (cut[:, 1] - cut[:, 0]) * shares[is_apart][:, None]
    return points, is_apart.sum(axis=1)


def _points_passed(axis: MedialAxis, links: Ints, cut_counts: Ints) -> tuple[Ints, Ints]:
    """List the points that a walk along `links` (n, 2) passes: each link's first node, and then its cuts.

    Return for each the index of its link, and its own index. `cut_counts` (m,) are of the trunk's links, and
    the cuts are numbered after the axis's nodes, as `_cut_points` orders them.
    """
    row = _rows_in_trunk(axis, links)
    counts = np.where(row >= 0, cut_counts[row], 0)
    first_cuts = len(axis.nodes) + np.cumsum(cut_counts) - cut_counts
    link, place = expand(1 + counts)
    runs_as_in_trunk = links[link, 0] < links[link, 1]
    nth_cut = np.where(runs_as_in_trunk, place - 1, counts[link] - place)
    return link, np.where(place == 0, links[link, 0], first_cuts[row[link]] + nth_cut)


def _rows_in_trunk(axis: MedialAxis, links: Ints) -> Ints:
    """Return the row of the trunk that each link (n, 2) lies along, either way; -1 for one of a twig."""
    keys = links.min(axis=1) * len(axis.nodes) + links.max(axis=1)
    trunk_keys = axis.trunk[:, 0] * len(axis.nodes) + axis.trunk[:, 1]
    by_key = np.argsort(trunk_keys)
    rows = by_key[np.searchsorted(trunk_keys, keys, sorter=by_key) % len(by_key)]
    return np.where(trunk_keys[rows] == keys, rows, -1)


def _next_marked(is_marked: Bools, rings: Ints) -> Ints:
    """Return for each item the index of the first marked one at or after it, going round its own ring."""
    marked = np.flatnonzero(is_marked)
    after = marked[np.searchsorted(marked, np.arange(len(rings))) % len(marked)]
    first_in_ring = marked[np.searchsorted(rings[marked], rings)]
    found: Ints = np.where(rings[after] == rings, after, first_in_ring)
    return found


def _merged_points(axis: MedialAxis, count: int) -> Ints:
    """Return the index that stands for each of `count` points, of which the axis's nodes are the first.

    It is the point's own, but nodes that tiny links of the trunk join all take the lowest of theirs.
    """
    ends = axis.nodes[axis.trunk]
    is_inside = (ends[:, :, 2] != 0).all(axis=1)
    tiny = axis.trunk[is_inside & (np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) < _APART)]
    merged = np.arange(count)
    while (merged[tiny[:, 0]] != merged[tiny[:, 1]]).any():
        np.minimum.at(merged, tiny, merged[tiny].min(axis=1, keepdims=True))
    return merged


def _ray_ends(axis: MedialAxis, points: Floats, sites: Ints) -> tuple[Floats, Ints]:
    """Find the nearest place to each point (n, 2) on its side of the outline, one of `sites` (n, 2).

    Return the axis's nodes followed by those places, and each place's index. A corner keeps its node's.
    """
    sides = axis.nodes[sites, :2]
    nearest = nearest_on_sides(points[:, None], sides)[:, 0]
    indices = len(axis.nodes) + np.arange(len(points))
    for end in (0, 1):
        is_at_corner = np.linalg.norm(nearest - sides[:, end], axis=1) < _AT_CORNER
        indices[is_at_corner] = sites[is_at_corner, end]
    return np.concatenate([axis.nodes[:, :2], nearest]), indices
