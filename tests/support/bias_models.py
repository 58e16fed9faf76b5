"""Dice made without dicefab's own mesher, with shifts known from arithmetic."""

import numpy as np
import pytest
import trimesh
from manifold3d import Manifold
from scipy.spatial.transform import Rotation

from fab._base.arrays import Mesh
from fab._shapes.catalog import find_shape
from fab._solids.mesh.manifolds import to_solid

TURN = Rotation.from_rotvec([0.7, -1.1, 0.4]).as_matrix()
PLACE = np.array([83.0, -41.5, 17.25])


def to_trimesh(solid):
    mesh = solid.to_mesh64()
    return trimesh.Trimesh(np.array(mesh.vert_properties)[:, :3], np.array(mesh.tri_verts), process=False)


def blank(shape="icosahedron", inradius=10.0):
    return Manifold.hull_points(find_shape(shape).solid.vertices * inradius)


def posed(solid):
    return solid.transform(np.column_stack([TURN, PLACE]))


def hollowed(solid, centre, side):
    """Takes a cube out of a solid centred on the origin; also gives the shift in um."""
    shift = -np.array(centre) * side**3 / (solid.volume() - side**3) * 1000
    return solid - Manifold.cube((side,) * 3, True).translate(centre), shift


def saved(solid, name, **options):
    (solid if isinstance(solid, trimesh.Trimesh) else to_trimesh(solid)).export(name, **options)
    return name


def solid_of(path):
    mesh = trimesh.load(path)
    return to_solid(Mesh(np.array(mesh.vertices), np.array(mesh.faces)))


def assert_strays_alike(one, other):
    """Of two biases. Where either was thrown, they may differ by four standard errors."""
    counts = [bias["throws"] for bias in (one, other) if bias["throws"]]
    share = max(one["stray_rests"][1], other["stray_rests"][1])
    luck = 4 * np.sqrt(share * (1 - share) * sum(1 / count for count in counts))
    assert one["stray_rests"] == pytest.approx(other["stray_rests"], rel=0.02, abs=luck)


def codes(result):
    return {finding["code"] for finding in result["findings"]}
