"""Moments of a V-carved pocket, whose depth at each point follows the distance to the outline."""

import numpy as np

from fab._die.regions import Vee
from fab._mass.moments import Moments, mesh_moments
from fab._outline.medial import feet, medial_axis, split_at
from fab._outline.outline import Outline


def vee_moments(outline: Outline, depth: float, profile: Vee) -> Moments:
    """Of the pocket below z = 0.

    Each link of the medial axis owns a strip that runs straight to the outline: a wall, and then any
    floor. The opening needs no triangles, for it is level with the origin that they are summed from.
    """
    axis = medial_axis(outline)
    wall_width = depth * profile.spread
    ends, link = split_at(axis.nodes[axis.links], wall_width)
    ridge, clearance = ends[..., :2], ends[..., 2:]
    brink = feet(ridge, axis.nodes[axis.sites[link], :2])
    across = np.minimum(clearance, wall_width)
    toe = brink + (ridge - brink) * across / np.maximum(clearance, 1e-30)
    z = -across / profile.spread
    strips = np.concatenate([np.dstack([brink, 0 * z]), np.dstack([toe, z]), np.dstack([ridge, z])], axis=1)
    facets = np.array([(0, 1, 3), (0, 3, 2), (2, 3, 5), (2, 5, 4)])
    triangles = 6 * np.arange(len(strips))[:, None, None] + facets
    return mesh_moments(strips.reshape(-1, 3), triangles.reshape(-1, 3))
