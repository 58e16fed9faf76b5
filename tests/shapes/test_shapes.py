import hashlib

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from variety import FAMILIES, FIXED

from fab import InputError
from fab._numbering.die_kind import die_kind
from fab._shapes.catalog import find_shape

NAMES = [*FIXED, "trapezohedron:6", "trapezohedron:10", "trapezohedron:98", "bipyramid:16", "bipyramid:120"]
FACE_ORDERS = {
    "tetrahedron": "23ccae63d49b",
    "cube": "25b8d17db27f",
    "octahedron": "2165c10a4075",
    "dodecahedron": "aa554b591324",
    "rhombic-dodecahedron": "ae6978b65d35",
    "icosahedron": "142a12f3c64c",
    "tetrakis-hexahedron": "ac112d74623d",
    "deltoidal-icositetrahedron": "6fbb4bc4f625",
    "rhombic-triacontahedron": "8624363c8c80",
    "disdyakis-dodecahedron": "d98efab64cda",
    "deltoidal-hexecontahedron": "1fb11f71be44",
    "pentakis-dodecahedron": "7d608215f2d6",
    "disdyakis-triacontahedron": "6788be2ca3f7",
    "trapezohedron": "8754e741edfb",
    "bipyramid": "d6b4533d2ced",
}


@pytest.mark.parametrize("name", NAMES)
def test_a_shape_is_a_fair_convex_solid(name):
    shape = find_shape(name)
    solid = shape.solid
    assert len(solid.vertices) - len(solid.edges) + shape.sides == 2
    hull = ConvexHull(solid.vertices)
    assert len(hull.vertices) == len(solid.vertices)
    assert hull.volume == pytest.approx(hull.area / 3)  # every face is at distance one
    assert {int(moves[0]) for moves in shape.graph.symmetries} == set(range(shape.sides))
    assert np.allclose((shape.ups * shape.solid.normals).sum(axis=1), 0)
    assert shape.solid.normals[:, 2].min() == pytest.approx(-1)


@pytest.mark.parametrize("sides", [n for n in range(2, 51) if n != 4])
def test_every_die_shows_a_level_face_in_every_resting_pose(sides):
    kind = die_kind(f"d{sides}")
    normals = kind.shape.solid.normals
    assert np.allclose((normals @ normals.T).min(axis=1), -1)
    assert kind.shape.sides == (6 if sides < 4 else sides * (1 + sides % 2))


@pytest.mark.parametrize(
    "name", [f"{family}:{counts[n]}" for family, counts in FAMILIES.items() for n in (1, 9)]
)
def test_a_fitted_shape_is_as_tall_as_it_is_wide(name):
    solid = find_shape(name).solid
    apex = solid.vertices[np.argmax([len(faces) for faces in solid.vertex_faces])]
    from_axis = np.linalg.norm(np.cross(solid.vertices, apex / np.linalg.norm(apex)), axis=1)
    assert from_axis.max() == pytest.approx(np.linalg.norm(apex))


@pytest.mark.parametrize(("name", "digest"), FACE_ORDERS.items())
def test_the_order_of_faces_never_changes(name, digest):
    """Saved layout files list values in this order. A family's digest covers all its members."""
    members = [f"{name}:{count}" for count in FAMILIES[name]] if name in FAMILIES else [name]
    graphs = [find_shape(member).graph for member in members]
    order = repr([(graph.neighbours, (graph.directions.round(4) + 0.0).tolist()) for graph in graphs])
    assert hashlib.sha256(order.encode()).hexdigest()[:12] == digest


def test_a_face_count_with_no_level_top_is_refused():
    with pytest.raises(InputError, match="level face"):
        find_shape("bipyramid:10")
