"""Divides an outline into strips, by rays that run from its medial axis straight out to its edge."""

from typing import NamedTuple

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, expand
from fab._outline.medial import MedialAxis, nearest_on_sides

_APART = 0.0005  # mm; a cut any nearer to a node or to another cut is left out


class Rays(NamedTuple):
    """Rays in their order round the outline, with the figure on the right.

    Ray i runs from `centres[starts[i]]` to `brinks[ends[i]]`, which is on the outline's ring `rings[i]`.
    `centres` (n, 3) are x, y and the clearance. `brinks` (b, 2) begin with the outline's own corners.
    """

    centres: Floats
    brinks: Floats
    starts: Ints
    ends: Ints
    rings: Ints
    ends_at_corner: Bools

    @property
    def following(self) -> Ints:
        """The index of the next ray round the same ring."""
        following = np.arange(1, len(self.rings) + 1)
        is_last = np.diff(self.rings, append=-1) != 0
        following[is_last] = np.searchsorted(self.rings, self.rings[is_last])
        return following

    def only(self, is_kept: Bools) -> "Rays":
        """Return the rays that a mask keeps."""
        starts, ends, rings = self.starts[is_kept], self.ends[is_kept], self.rings[is_kept]
        return Rays(self.centres, self.brinks, starts, ends, rings, self.ends_at_corner[is_kept])


def rays_of(axis: MedialAxis, cuts: Floats) -> Rays:
    """Return the rays from the nodes of the axis `without_twigs`, and from `cuts` along its links.

    `cuts` (m, k) are shares of the length of each of those links. Any that is not between 0 and 1 is ignored.
    """
    count, trunk = len(axis.nodes), axis.without_twigs
    order, lengths = _walk(axis)
    links, sites = axis.links[order], axis.sites[order]
    # A twig gives one ray, from where it leaves the trunk to its corner of the outline.
    is_on_trunk = np.isin(links[:, 0], trunk)
    is_kept = is_on_trunk | (links[:, 0] < sum(map(len, axis.rings)))
    ring = expand(lengths)[0]
    roots = _next_marked(is_on_trunk, ring)

    new_centres, first_cut, cut_counts = _cut_links(axis.nodes[trunk], cuts)
    keys = links.min(axis=1) * count + links.max(axis=1)
    trunk_keys = trunk[:, 0] * count + trunk[:, 1]
    by_key = np.argsort(trunk_keys)
    of_trunk = by_key[np.searchsorted(trunk_keys, keys, sorter=by_key) % len(trunk)]
    extra = np.where(trunk_keys[of_trunk] == keys, cut_counts[of_trunk], 0)
    link, place = expand((1 + extra) * is_kept)
    nth_cut = np.where(links[link, 0] < links[link, 1], place - 1, extra[link] - place)
    cut = count + first_cut[of_trunk[link]] + nth_cut
    starts = np.where(place > 0, cut, _untangled(axis)[links[roots[link], 0]])

    centres = np.concatenate([axis.nodes, new_centres])
    own = centres[np.where(place > 0, cut, links[link, 0]), None, :2]
    sides = axis.nodes[sites[link], :2]
    feet = nearest_on_sides(own, sides)[:, 0]
    ends = count + np.arange(len(link))
    for end in (0, 1):
        is_at_corner = np.linalg.norm(feet - sides[:, end], axis=1) < 1e-7
        ends[is_at_corner] = sites[link[is_at_corner], end]
    return Rays(centres, np.concatenate([axis.nodes[:, :2], feet]), starts, ends, ring[link], ends < count)


def _walk(axis: MedialAxis) -> tuple[Ints, Ints]:
    """Return the indices of the links in the order of a walk round each ring, and each walk's length.

    A link runs against the side on its left, so the next has the same site, or the corner or the side before.
    """
    before = {
        int(end): int(start) for ring in axis.rings for start, end in zip(np.roll(ring, 1), ring, strict=True)
    }
    rows = np.hstack([axis.links, axis.sites]).tolist()
    leaving = {(start, first, last): index for index, (start, _, first, last) in enumerate(rows)}
    order: list[int] = []
    lengths = []
    while leaving:
        begun, index = len(order), leaving.popitem()[1]
        while index >= 0:
            order.append(index)
            _, node, first, last = rows[index]
            onward = (node, first, last), (node, first, first), (node, before[first], first)
            index = next((leaving.pop(key) for key in onward if key in leaving), -1)
        lengths.append(len(order) - begun)
    return np.array(order), np.array(lengths)


def _untangled(axis: MedialAxis) -> Ints:
    """Return the node that stands for each node. Those in a knot of tiny links all share one."""
    trunk, stand_ins = axis.without_twigs, np.arange(len(axis.nodes))
    ends = axis.nodes[trunk]
    tiny = trunk[(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1) < _APART) & ends[:, :, 2].all(axis=1)]
    while (stand_ins[tiny[:, 0]] != stand_ins[tiny[:, 1]]).any():
        np.minimum.at(stand_ins, tiny, stand_ins[tiny].min(axis=1, keepdims=True))
    return stand_ins


def _cut_links(ends: Floats, cuts: Floats) -> tuple[Floats, Ints, Ints]:
    """Return the points (c, 3) at these shares (m, k) of links (m, 2, 3), and each link's first and count."""
    lengths = np.linalg.norm(ends[:, 1, :2] - ends[:, 0, :2], axis=1, keepdims=True)
    shares = np.sort(np.clip(cuts, 0, 1), axis=1)
    is_apart = (np.diff(shares, axis=1, prepend=0) * lengths > _APART) & ((1 - shares) * lengths > _APART)
    cut, counts = ends[np.nonzero(is_apart)[0]], is_apart.sum(axis=1)
    points = cut[:, 0] + (cut[:, 1] - cut[:, 0]) * shares[is_apart][:, None]
    return points, np.cumsum(counts) - counts, counts


def _next_marked(is_marked: Bools, ring: Ints) -> Ints:
    """Return for each item the index of the first marked one at or after it, going round its own ring."""
    marked = np.flatnonzero(is_marked)
    after = marked[np.searchsorted(marked, np.arange(len(ring))) % len(marked)]
    first = marked[np.searchsorted(ring[marked], ring)]
    found: Ints = np.where(ring[after] == ring, after, first)
    return found
