"""Cuts off the supports that are united with a die, flush with the surface that they stand on."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from fab._base.arrays import Floats, Ints, Mesh, perpendicular, unit
from fab._measure.models.cores import FAR, Core, Patched, heights_above
from fab._measure.models.shells import Shell, closed_shell, connected
from fab._outline.outline import Outline
from fab._shapes.frame import Frame
from fab._solids.mesh.manifolds import prism, to_mesh, to_solid_or_empty, union

# In radii of the die.
_MARGIN = 0.002  # around a contact
_HEADROOM = 0.2  # above it, where a point of the die may be hidden
_SMALL = 0.5  # across a contact
_FLUSH = 2e-6
_ROUNDING = 2e-4


def severed(owner: Patched, cores: list[Core]) -> list[Shell] | None:
    """One shell for each core, or None if the supports will not come off."""
    radius = min(core.radius for core in cores)
    is_support = _support_triangles(owner, cores)
    contacts = _contacts(owner, is_support)
    # A layer rebuilds the faces under a contact, but cannot follow it into a mark. Small ones that
    # straddle a mark are plucked out instead, and if that is not enough, so are all small ones.
    for is_rough in (_straddles, lambda *_: True):
        is_plucked, layers = np.zeros(len(owner.vertices), dtype=bool), []
        for edges, beside in contacts:
            is_small = np.ptp(owner.vertices[edges[:, 0]], axis=0).max() < _SMALL * radius
            if is_small and is_rough(owner, edges, beside, radius):
                is_plucked[edges] = True
            elif layer := _layer(owner, edges, beside, radius):
                layers.append(layer)
        pieces = (_parted_at(owner, is_support, is_plucked) - union(layers)).decompose()
        pieces = [piece for piece in pieces if piece.volume() > radius**3 / 10] or [owner.solid]
        dice = [to_mesh(max(pieces, key=core.filled_by)) for core in cores]
        if all(core.heights(die.vertices).max() <= FAR for core, die in zip(cores, dice, strict=True)):
            return [_in_place_of(owner.shell, die) for die in dice]
    return None


def _parted_at(owner: Patched, is_support: Any, is_plucked: Any) -> Any:
    """The solid, in which the supports have their own copies of those vertices, and each hole is closed."""
    is_copied = is_support[:, None] & is_plucked[owner.triangles]
    triangles = owner.triangles + len(owner.vertices) * is_copied
    return to_solid_or_empty(closed_shell(np.tile(owner.vertices, (2, 1)), triangles).mesh)


def _in_place_of(shell: Shell, die: Mesh) -> Shell:
    """It must face the same way, since that tells its voids from its parts."""
    cut = closed_shell(die.vertices, die.triangles if shell.moments.total > 0 else die.triangles[:, ::-1])
    return replace(cut, part=shell.part, open_edges=shell.open_edges)


def _contacts(owner: Patched, is_support: Any) -> list[tuple[Ints, Ints]]:
    """For each place where a support meets a die: the edges round it, and the die's triangle beside each."""
    beside, side = np.nonzero(~is_support[:, None] & is_support[owner.across])
    edges = np.column_stack([owner.triangles[beside, side], owner.triangles[beside, (side + 1) % 3]])
    places = connected(edges, len(owner.vertices))[edges[:, 0]]
    return [(edges[places == place], beside[places == place]) for place in np.unique(places)]


def _support_triangles(owner: Patched, cores: list[Core]) -> Any:
    """Whatever leads to a far triangle without crossing a die's own patches, those of its marks included."""
    tops = heights_above(cores, owner.vertices)[owner.triangles].max(axis=1)
    is_far = tops > FAR
    is_level = np.any([core.is_level(owner.corners.mean(axis=1), owner.normals) for core in cores], axis=0)
    areas = np.bincount(owner.patches, owner.areas)
    is_own = np.bincount(owner.patches, owner.areas * is_level) > 0.1 * areas
    is_own &= np.bincount(owner.patches, is_far) == 0
    # The rings of a pip are sunken and have no ridges. A tip within a mark is sunken too, but bulges.
    has_ridge = ((owner.bends > 0) & (owner.patches[owner.across] == owner.patches[:, None])).any(axis=1)
    is_own |= np.bincount(owner.patches, has_ridge | (tops > _ROUNDING)) == 0
    is_own[[core.patch for core in cores]] = True
    is_other = ~is_own[owner.patches]
    groups = connected(owner.links[is_other[owner.links].all(axis=1)], len(is_other))
    return is_other & np.isin(groups, groups[is_far & is_other])


def _is_outermost(owner: Patched, edges: Ints, beside: Ints, radius: float) -> Any:
    """Which of the triangles `beside` a contact have all of it behind their planes."""
    points, normals = owner.vertices[edges[:, 0]], owner.normals[beside]
    tops = (points[:: len(points) // 2000 + 1] @ normals.T).max(axis=0)
    return owner.is_sound[beside] & (tops - (normals * points).sum(axis=1) < _ROUNDING * radius)


def _straddles(owner: Patched, edges: Ints, beside: Ints, radius: float) -> bool:
    return bool((owner.is_sound[beside] & ~_is_outermost(owner, edges, beside, radius)).any())


def _layer(owner: Patched, edges: Ints, beside: Ints, radius: float) -> Any:
    """A layer over one contact. The planes of the triangles `beside` it carry on under the support."""
    ends = owner.vertices[edges]
    lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
    normals, points = owner.normals[beside], ends.reshape(-1, 3)
    is_outermost = _is_outermost(owner, edges, beside, radius)
    outward = (lengths * (is_outermost + 0.01)) @ normals
    if not outward.any():
        return None
    frame = Frame(points.mean(axis=0), perpendicular(unit(outward)), unit(outward))
    heights = frame.to_face(points)[:, 2]
    lines = shapely.union_all(shapely.linestrings(frame.to_face(ends)[..., :2]))
    footprint = shapely.union_all(
        [lines.buffer(_MARGIN * radius, quad_segs=1), *shapely.get_parts(shapely.polygonize([lines]))]
    )
    low, high = heights.min() - _MARGIN * radius, heights.max() + _HEADROOM * radius
    if not (rings := Outline.of_polygon(footprint).rings):
        return None
    layer = prism(rings, low, high)
    planes = normals[is_outermost][np.argsort(-owner.areas[beside[is_outermost]])] @ frame.rotation
    return (layer - _beneath(frame.to_face(points), planes, radius)).transform(frame.matrix)


def _beneath(points: Floats, normals: Floats, radius: float) -> Any:
    """A block, trimmed down to `points` along each of `normals` that looks up; the best known come first."""
    normals = normals[normals[:, 2] > 0.1]
    distinct = np.unique(normals.round(3) + 0.0, axis=0, return_index=True)[1]
    reach = float(np.abs(points).max()) + radius
    block = prism([reach * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])], -reach, reach)
    for normal in normals[distinct] if len(normals) else np.eye(3)[2:]:
        block = block.trim_by_plane(-normal, -(points @ normal).max() - _FLUSH * radius)
    return block
