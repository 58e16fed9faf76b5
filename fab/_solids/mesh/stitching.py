"""Sets regions with upright walls into a solid's flat faces, in a fifth of the time that booleans take.

Nothing here would notice a collision, so it is only for ornament, which is drawn clear of all else.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby

import numpy as np
from manifold3d import Manifold

from fab._base.arrays import Floats, Ints, Mesh
from fab._base.errors import InputError
from fab._die.regions import Region
from fab._outline.outline import Outline
from fab._shapes.frame import Frame
from fab._solids.mesh.manifolds import to_mesh_with_ids, to_solid_with_ids, triangles_within, walls
from fab._solids.mesh.planes import border_loops

_IN_PLANE = 1e-6  # mm


def stitched(solid: Manifold, regions: Sequence[tuple[int, Frame, Region]], stock: float) -> Manifold:
    """Return the solid with these numbered regions, given face by face. Its surface is `stock` mm above
    their frames, and must be flat and whole wherever they lie.
    """
    (vertices, triangles), ids = to_mesh_with_ids(solid)
    points, count = [vertices], len(vertices)
    pieces: list[tuple[int, Ints]] = []  # each an id, and its new triangles
    first, second, third = np.ascontiguousarray(triangles.T)
    is_kept = np.ones(len(triangles), dtype=np.bool_)

    @cache
    def walls_and_floor(outline: Outline) -> Ints:
        """Return a region's triangles, among its rings' points at the surface and then at its level."""
        floor = triangles_within(outline.rings) + sum(map(len, outline.rings))
        return np.concatenate([walls(outline.rings), floor])

    for frame, on_face in groupby(regions, key=lambda numbered: numbered[1]):
        local = frame.to_face(vertices)
        is_level = np.abs(local[:, 2] - stock) < _IN_PLANE
        is_surface = is_level[first] & is_level[second] & is_level[third]
        if not (loops := border_loops(triangles[is_surface])):
            raise InputError(
                "two labels touch at a point, so the ornament cannot be made. Change their size a little."
            )
        rings: list[Floats] = [local[loop, :2] for loop in loops]
        numbers: list[Ints] = [np.array(loop) for loop in loops]
        for surface, _, region in on_face:
            flat = np.concatenate(region.outline.rings)
            pieces.append((surface, walls_and_floor(region.outline) + count))
            points += [frame.to_die(flat) + height * frame.normal for height in (stock, region.level)]
            rings += [ring[::-1] for ring in region.outline.rings[::-1]]
            numbers.append(np.arange(count, count + len(flat))[::-1])
            count += 2 * len(flat)
        pieces.append((ids[is_surface][0], np.concatenate(numbers)[triangles_within(rings)]))
        is_kept &= ~is_surface
    all_triangles = np.concatenate([triangles[is_kept], *(each for _, each in pieces)])
    all_ids = np.concatenate([ids[is_kept], *(np.full(len(each), surface) for surface, each in pieces)])
    return to_solid_with_ids(Mesh(np.concatenate(points), all_triangles), all_ids)
