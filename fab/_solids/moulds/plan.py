"""Where the masters and the keys stand in a box, seen from above. Z is 0 on the floor that they stand on."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations

import numpy as np
import shapely
from shapely import Polygon

from fab._base.arrays import Floats
from fab._outline.drawing import Drawing

SPRUE_LENGTH = 20.0
PLATE, PLINTH = 2.0, 2.0  # thicknesses: of the base, and of its raised floor, which the sleeve fits around
KEY_RISE = 0.6  # of its width
FUNNEL = 3.0  # the width of a sprue's mouth, over that of its tip

_GRIP = 3.0  # by which the base overhangs the sleeve, to be prised off
_KEY_FROM_MASTER, _KEY_FROM_WALL = 3.0, 1.5
_FUNNEL_FROM_WALL = 1.0
_KEY_PLACES = (0.1, 0.34, 0.66)  # shares of the way round, which make a triangle with no two sides alike
_CORNER = 4.0  # by which one corner juts out, so that the parts go together one way only
_MOST_COPIES_IN_A_BOX = 60  # the time to pack a box grows with the fourth power of this
_ARC_STEPS = 20  # to a quarter turn


@dataclass(frozen=True)
class BoxSizes:
    """The sizes of a mould box, as the options of the same names give them, in mm and degrees."""

    mould: str
    silicone: float
    silicone_between: float
    pot: float
    mould_wall: float
    mould_taper: float
    mould_clearance: float
    key_size: float
    sprue: float


@dataclass(frozen=True, eq=False)
class Master:
    """A die in a mould. `points` (n, 3) span its hull, and `pose` (3 x 4) took them there from its file."""

    name: str
    points: Floats
    pose: Floats
    volume: float
    lettering: Drawing

    @cached_property
    def circle(self) -> tuple[Floats, float]:
        """The centre and the radius of the smallest circle around its shadow."""
        shadow = self.shadow(math.inf)
        centre = shapely.get_coordinates(shapely.minimum_bounding_circle(shadow).centroid)[0]
        return centre, float(np.linalg.norm(shapely.get_coordinates(shadow) - centre, axis=1).max())

    @property
    def lowest_point(self) -> Floats:
        """The X and Y of the point that it stands on, or of the middle of its lowest edge."""
        middle: Floats = self.points[self.points[:, 2] < self.points[:, 2].min() + 0.01, :2].mean(axis=0)
        return middle

    def shadow(self, below: float) -> Polygon:
        """Return the outline from above of all that lies below this height, or a little more."""
        low, high = self.points[self.points[:, 2] <= below], self.points[self.points[:, 2] > below]
        points = low
        if len(high) and below > 0.1:  # add where lines between a sample of each pass that height
            low, high = (end[:: len(end) // 60 + 1] for end in (low, high))
            shares = (below - low[:, None, 2:]) / (high[:, 2:] - low[:, None, 2:])
            crossings = low[:, None] + shares * (high - low[:, None])
            points = np.concatenate([points, crossings.reshape(-1, 3)])
        hull: Polygon = shapely.multipoints(points[:, :2]).convex_hull  # type: ignore[assignment, union-attr]
        return hull

    def moved(self, by: Floats) -> "Master":
        return replace(self, points=self.points + by, pose=self.pose + np.outer(by, [0, 0, 0, 1]))


@dataclass(frozen=True, eq=False)
class BoxPlan:
    """Where the masters and the keys stand in one box. `outline` is the inside of the sleeve at its brim."""

    sizes: BoxSizes
    masters: tuple[Master, ...]
    outline: Polygon
    keys: tuple[tuple[float, float], ...] = ()

    @cached_property
    def depth(self) -> float:
        """The height in mm from the floor to the sleeve's brim."""
        tallest = max(float(master.points[:, 2].max()) for master in self.masters)
        over_keys = KEY_RISE * self.sizes.key_size + _KEY_FROM_MASTER if self.keys else 0.0
        return max(tallest + self.sizes.silicone, over_keys)

    def flare(self, height: float) -> float:
        """Return by how many mm the sleeve's inside is wider than `outline`, at this height."""
        return (self.depth - height) * math.tan(math.radians(self.sizes.mould_taper))

    def ring(self, grown_by: float) -> Polygon:
        """Return `outline` grown by so many mm."""
        ring = self.outline.buffer(grown_by, join_style="mitre")
        assert isinstance(ring, Polygon)  # since the outline is convex
        return ring

    @property
    def overhang(self) -> float:
        """How far the base, which is the widest part, reaches beyond `outline`."""
        wall, gap = self.sizes.mould_wall, self.sizes.mould_clearance
        return self.flare(-PLINTH) + wall + max(_GRIP, gap + wall)

    @cached_property
    def width(self) -> float:
        """The diameter in mm of the narrowest pot that the box goes into."""
        return 2 * float(shapely.minimum_bounding_radius(self.ring(self.overhang)))


def plans(copies: Mapping[Master, int], sizes: BoxSizes) -> Counter[BoxPlan]:
    """Return the boxes for so many copies of each master, and how many of each box are needed.

    A sprue mould holds one die, a cap mould the copies of one, and a slab all of them, as far as the pot
    allows.
    """
    planned = cache(lambda masters: plan(masters, sizes))
    if sizes.mould == "sprue":
        return Counter({planned((master,)): count for master, count in copies.items()})
    groups = [(master,) * count for master, count in copies.items()]
    boxes = Counter[BoxPlan]()
    for left in [sum(groups, ())] if sizes.mould == "slab" else groups:
        while left:
            found = _first_box(left, planned, sizes.pot)
            boxes[found] += 1
            left = left[len(found.masters) :]
    return boxes


def _first_box(
    masters: tuple[Master, ...], planned: Callable[[tuple[Master, ...]], BoxPlan], pot: float
) -> BoxPlan:
    """Return the first of as few boxes as fit a pot so many mm wide, when all are filled about alike."""
    most, limit = 1, max(_MOST_COPIES_IN_A_BOX, len(set(masters)))
    while most < min(len(masters), limit) and planned(masters[: most + 1]).width <= pot:
        most += 1
    count = math.ceil(len(masters) / math.ceil(len(masters) / most))
    while planned(masters[:count]).width > pot and count > 1:
        count -= 1
    return planned(masters[:count])


def plan(masters: Sequence[Master], sizes: BoxSizes) -> BoxPlan:
    """Return the smallest box that holds these masters with their silicone and any keys."""
    centres = _packed_circles([master.circle[1] + sizes.silicone_between / 2 for master in masters])
    lift = SPRUE_LENGTH if sizes.mould == "sprue" else 0.0
    placed = tuple(
        master.moved(np.array([*(centre - master.circle[0]), lift]))
        for master, centre in zip(masters, centres, strict=True)
    )
    radii = np.array([master.circle[1] + sizes.silicone for master in masters])
    if sizes.mould == "sprue":
        funnel = np.linalg.norm(placed[0].lowest_point - centres[0]) + FUNNEL * sizes.sprue / 2
        return BoxPlan(sizes, placed, _outline_round(centres, np.maximum(radii, funnel + _FUNNEL_FROM_WALL)))
    spare = 0.0
    while True:
        outline = _outline_round(centres, radii + spare)
        if keys := _key_centres(outline, placed, sizes.key_size):
            return BoxPlan(sizes, placed, outline, keys)
        spare += 0.5


def _outline_round(centres: Floats, radii: Floats) -> Polygon:
    """Return a convex outline round the circles at these `centres` (n, 2), with one corner that juts out."""
    to_corners = radii / math.cos(math.pi / 4 / _ARC_STEPS)  # so that no chord cuts into a circle
    discs = shapely.buffer(shapely.points(centres), to_corners, quad_segs=_ARC_STEPS)
    corners = shapely.get_coordinates(shapely.union_all(discs).convex_hull)
    jutting = corners[corners[:, 1].argmax()] + [0, _CORNER]
    outline = shapely.MultiPoint([*corners, jutting]).convex_hull
    assert isinstance(outline, Polygon)
    return outline


def _packed_circles(radii: Sequence[float]) -> Floats:
    """Return centres (n, 2) for circles: the largest first, each touching two others near the middle."""
    order = sorted(range(len(radii)), key=lambda index: -round(radii[index], 6))
    sizes = np.array(radii)[order]
    centres = np.array([0j, sizes[:2].sum()])[: len(sizes)]
    for count in range(2, len(sizes)):
        one, other = np.triu_indices(count, 1)
        reach, across = sizes[:count] + sizes[count], centres[other] - centres[one]
        along = (reach[one] ** 2 - reach[other] ** 2 + abs(across) ** 2) / (2 * abs(across))
        aside = np.sqrt(np.maximum(reach[one] ** 2 - along**2, 0))
        places = np.concatenate(
            [centres[one] + across / abs(across) * (along + side * aside) for side in (1j, -1j)]
        )
        places = places[(abs(places[:, None] - centres) > reach - 1e-9).all(axis=1)]
        centres = np.append(centres, places[abs(places - centres.mean()).round(6).argmin()])
    centres = (centres - centres.mean())[np.argsort(order)]
    return np.column_stack([centres.real, centres.imag])


def _key_centres(
    outline: Polygon, masters: Sequence[Master], width: float
) -> tuple[tuple[float, float], ...] | None:
    """Return the centres of three keys `width` mm across that fit one way only; None if there is no room."""
    inset = outline.buffer(-width / 2 - _KEY_FROM_WALL)
    assert isinstance(inset, Polygon)  # since the outline is convex
    track = shapely.orient_polygons(inset).exterior
    if track.is_empty:
        return None
    shares = np.arange(180) / 180
    start = track.project(shapely.Point(0, 1e4), normalized=True)
    points = shapely.line_interpolate_point(track, (shares + start) % 1, normalized=True)
    near = shapely.union_all([master.shadow(KEY_RISE * width + _KEY_FROM_MASTER) for master in masters])
    is_free = shapely.distance(near, points) >= width / 2 + _KEY_FROM_MASTER + 0.05
    if not is_free.any():
        return None
    found = []
    for turn in shares[::3]:
        away = np.abs((shares - turn - np.array(_KEY_PLACES)[:, None] + 0.5) % 1 - 0.5) + ~is_free
        keys = shapely.get_coordinates(points[away.argmin(axis=1)])
        sides = np.sort([np.linalg.norm(a - b) for a, b in combinations(keys, 2)])
        if sides[0] > 1.5 * width and np.diff(sides).min() > width / 2:
            found.append((round(away.min(axis=1).max(), 6), tuple((x, y) for x, y in keys.tolist())))
    return min(found, key=lambda trial: trial[0])[1] if found else None
