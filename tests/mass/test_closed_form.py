"""Each closed form for the moments, against the same integrals worked out another way."""

import numpy as np
import pytest
import shapely
import sympy
import trimesh
from scipy.spatial.transform import Rotation

from fab._die.blank import Blank
from fab._die.regions import Flat, Region, Round, Vee, dot
from fab._mass.closed_form import blank_moments
from fab._mass.moments import ball_moments, mesh_moments, prism_moments
from fab._mass.regions import region_moments
from fab._outline.outline import Outline
from fab._shapes.catalog import find_shape

# An L with a hole, off the origin, so that no moment vanishes by symmetry.
FIGURE = (shapely.box(1, -1, 6, 1) | shapely.box(1, -1, 2.2, 4)) - shapely.box(4, -0.3, 5, 0.4)


def assert_matches_mesh(moments, mesh, tolerance=1e-9):
    assert moments.total == pytest.approx(mesh.volume, rel=tolerance)
    assert moments.centroid == pytest.approx(mesh.center_mass, abs=tolerance * mesh.scale)
    assert moments.inertia == pytest.approx(mesh.moment_inertia, abs=tolerance * mesh.moment_inertia.max())


def column_moments(figure, depth_at, step=0.005):
    """The volume, first and second moments of a pocket, as a sum over thin upright columns."""
    left, bottom, right, top = figure.bounds
    x, y = np.meshgrid(np.arange(left + step / 2, right, step), np.arange(bottom + step / 2, top, step))
    inside = shapely.contains_xy(figure, x, y)
    x, y = x[inside], y[inside]
    depth = depth_at(x, y)
    volumes, centres = depth * step**2, np.column_stack([x, y, -depth / 2])
    second = (centres.T * volumes) @ centres + np.diag([0, 0, volumes @ depth**2 / 12])
    return volumes.sum(), volumes @ centres, second


def assert_matches_columns(moments, columns, tolerance):
    for found, expected in zip((moments.total, moments.first, moments.second), columns, strict=True):
        assert found == pytest.approx(expected, abs=tolerance * np.abs(expected).max())


def test_a_prism_with_a_hole_has_the_integrals_of_its_boxes():
    x, y, z = sympy.symbols("x y z")
    tenth = sympy.Rational(1, 10)
    boxes = [(1, 10, 60, -10, 10), (1, 10, 22, 10, 40), (-1, 40, 50, -3, 4)]

    def integral(term):
        spans = ((sign, (x, a * tenth, b * tenth), (y, c * tenth, d * tenth)) for sign, a, b, c, d in boxes)
        return float(sum(sign * sympy.integrate(term, *across, (z, -1, 2)) for sign, *across in spans))

    moments = prism_moments(Outline.of_polygon(FIGURE).rings, -1, 2)
    assert moments.total == pytest.approx(integral(sympy.Integer(1)))
    assert moments.first == pytest.approx([integral(axis) for axis in (x, y, z)])
    assert moments.second == pytest.approx(
        np.array([[integral(a * b) for a in (x, y, z)] for b in (x, y, z)])
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_mesh_has_trimeshs_moments_before_and_after_any_affine_map(seed):
    random = np.random.default_rng(seed)
    mesh = trimesh.convex.convex_hull(random.normal(size=(30, 3)) + 2)
    moments = mesh_moments(mesh.vertices, mesh.faces)
    assert_matches_mesh(moments, mesh)
    matrix = random.normal(size=(3, 4))  # it may stretch, shear and mirror
    assert_matches_mesh(moments.moved(matrix), mesh.apply_transform(np.vstack([matrix, [0, 0, 0, 1]])))


def test_a_ball_has_the_textbook_inertia_wherever_it_lies():
    moments = ball_moments(np.array([1.0, -2.0, 3.0]), 4)
    assert moments.centroid == pytest.approx([1, -2, 3])
    assert moments.inertia == pytest.approx(np.eye(3) * 2 / 5 * (32 * np.pi / 3) * 2**2)


@pytest.mark.parametrize("shape", ["tetrahedron", "trapezohedron:10", "crystal:4"])
def test_a_rounded_blank_is_the_hull_of_balls_at_its_corners(shape):
    blank = Blank(find_shape(shape), 6.0, rounding=1.5)
    ball = trimesh.creation.icosphere(4, 1.5)
    ball.apply_scale((4 / 3 * np.pi * 1.5**3 / ball.volume) ** (1 / 3))
    ball.apply_transform(np.pad(Rotation.random(random_state=1).as_matrix(), (0, 1)) + np.diag([0, 0, 0, 1]))
    points = (blank.body[0].vertices[:, None] + ball.vertices).reshape(-1, 3)
    assert_matches_mesh(blank_moments(blank), trimesh.convex.convex_hull(points), 1e-3)


def depth_by_profile(profile, depth):
    """A function from the distance to the outline to the depth there, for a figure with no narrow places."""
    if isinstance(profile, Vee):
        return lambda inset: np.minimum(inset / np.tan(np.radians(profile.angle / 2)), depth)
    if isinstance(profile, Round):
        reach = np.sqrt(profile.radius**2 - (profile.radius - depth) ** 2)  # of the ball, at the face
        return lambda inset: (
            depth - profile.radius + np.sqrt(profile.radius**2 - np.maximum(reach - inset, 0) ** 2)
        )
    return lambda inset: np.full(len(inset), depth)


@pytest.mark.parametrize(
    ("profile", "depth"), [(Flat(), 0.8), (Vee(30), 0.8), (Vee(90), 0.8), (Round(0.4), 0.25)], ids=str
)
def test_a_pocket_is_the_sum_of_its_columns_and_a_raised_region_its_mirror_image(profile, depth):
    of_inset = depth_by_profile(profile, depth)
    columns = column_moments(
        FIGURE, lambda x, y: of_inset(FIGURE.boundary.distance(shapely.points(x, y))), 0.02
    )
    outline = Outline.of_polygon(FIGURE)
    assert_matches_columns(region_moments(Region(outline, -depth, profile), 0) * -1, columns, 2e-3)
    mirrored = region_moments(Region(outline, depth, profile), 0).moved(np.diag([1.0, 1, -1, 0])[:3])
    assert_matches_columns(mirrored, columns, 2e-3)


@pytest.mark.parametrize("depth", [0.5, 1.5, 2.5])
def test_a_domed_pip_is_the_sum_of_its_columns(depth):
    cap = min(depth, 1.5)
    sphere = (1.5**2 + cap**2) / (2 * cap)
    disc = shapely.Point(2, -1).buffer(1.5, quad_segs=200)
    columns = column_moments(
        disc, lambda x, y: depth - sphere + np.sqrt(sphere**2 - (x - 2) ** 2 - (y + 1) ** 2)
    )
    assert_matches_columns(region_moments(dot((2, -1), 1.5, -depth, None, domed=True), 0) * -1, columns, 2e-4)


def test_a_pocket_also_runs_through_the_stock():
    pocket = Region(Outline.of_polygon(FIGURE), -0.8)
    moments = region_moments(pocket, 0.2)
    assert moments.total == pytest.approx(-FIGURE.area)
    assert moments.centroid == pytest.approx([*FIGURE.centroid.coords[0], -0.3])
