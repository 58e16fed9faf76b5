"""The pictures show the real die: its size, its ink, and its highest value upright."""

import io
import math

import numpy as np
import pytest
import shapely
from PIL import Image
from scipy import ndimage
from variety import standard_die

from fab._die.die import Die
from fab._report.camera import aim_camera
from fab._report.paint import Coat, paint, triangle_normals
from fab._report.picture import die_picture, set_picture, sprite_of
from fab._report.raster import rasterise
from fab._report.view import DieView
from fab._solids.mesh.dice import die_solid
from fab._solids.mesh.manifolds import to_mesh_with_ids


def view_of(name, **options):
    die = standard_die(name, ink="#ff0000", **options)
    mesh, surfaces = to_mesh_with_ids(die_solid(die))
    return DieView(name, mesh, die, surfaces=surfaces, body_colour="#0000ff", ink_colour="#ff0000")


def body_and_ink(png):
    red, green, blue = np.asarray(Image.open(io.BytesIO(png)).convert("RGB")).astype(int).transpose(2, 0, 1)
    return (blue > green + 50) & (blue > red), (red > green + 50) & (red >= blue)


def test_the_depth_buffer_shows_the_nearest_triangle_that_faces_it():
    corners = np.random.default_rng(1).uniform([-9, -9, 0.1], [49, 39, 0.9], (40, 3, 3))
    columns, rows = np.meshgrid(np.arange(40) + 0.5, np.arange(30) + 0.5)
    nearness = np.zeros((41, 30, 40))
    for index, triangle in enumerate(corners, 1):
        figure = shapely.Polygon(triangle[:, :2])
        if not figure.exterior.is_ccw:  # rows run down
            a, b, c = np.linalg.solve(np.column_stack([triangle[:, :2], np.ones(3)]), triangle[:, 2])
            nearness[index] = (a * columns + b * rows + c) * shapely.contains_xy(figure, columns, rows)
    assert (rasterise(corners, 40, 30).triangles == nearness.argmax(axis=0) - 1).all()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("d4", {}),
        ("d20", {"edge": "round:1"}),
        ("d12", {"edge": "chamfer:0.5", "emboss": True}),
        ("d10", {"bumpers": 0.4}),
        ("d8", {"emboss": True, "bumpers": 1}),
    ],
)
def test_ink_covers_the_floors_and_walls_of_the_marks_and_nothing_else(name, options):
    view = view_of(name, **options)
    coats, areas = paint(view).coats, triangle_normals(view.mesh.vertices[view.mesh.triangles])[1]
    marks = [region for face in view.die.faces for region in face.regions]
    expected = sum(mark.outline.polygon.area + mark.outline.polygon.length * mark.depth for mark in marks)
    assert areas[coats == Coat.INK].sum() == pytest.approx(expected, rel=1e-3)
    assert Coat.SUPPORT not in coats


def test_ink_fills_round_pips():
    view = view_of("d6", pips=True, edge="round:1")
    areas = triangle_normals(view.mesh.vertices[view.mesh.triangles])[1]
    openings = sum(face.artwork.area for face in view.die.faces)
    bare = die_solid(Die.unmarked(view.die.blank)).surface_area() - openings
    assert areas[paint(view).coats == Coat.BODY].sum() == pytest.approx(bare, rel=2e-3)


@pytest.mark.parametrize("name", ["d6", "d10", "d12", "d20", "d30"])
def test_the_highest_value_faces_the_camera_upright(name):
    view = view_of(name)
    to_camera = np.linalg.lstsq(
        np.column_stack([view.mesh.vertices, np.ones(len(view.mesh.vertices))]),
        aim_camera(view, paint(view)).vertices,
    )[0][:3]
    frame = max(view.die.faces, key=lambda face: face.value).frame
    right, up, _ = frame.up @ to_camera
    assert np.linalg.det(to_camera) == pytest.approx(1)
    assert (frame.normal @ to_camera)[2] > 0.8
    assert abs(math.degrees(math.atan2(right, up))) < 25


def test_a_picture_shows_the_six_pips_on_top_with_smooth_edges_and_the_same_bytes():
    view = view_of("d6", pips=True)
    png = die_picture(sprite_of(view, 240))
    assert png == die_picture(sprite_of(view_of("d6", pips=True), 240))
    body, ink = body_and_ink(png)
    spots, count = ndimage.label(ink)
    sizes = ndimage.sum_labels(ink, spots, range(1, count + 1))
    assert (sizes > 0.85 * sizes.max()).sum() == 6
    assert not (body | ink)[[0, -1]].any()
    rim = ndimage.binary_dilation(body) & ~ndimage.binary_fill_holes(body | ink)
    green = np.asarray(Image.open(io.BytesIO(png)))[:100, :, 1][rim[:100]]
    assert (green < 235).mean() > 0.15, "the silhouette has no part-covered pixels"


def test_a_set_keeps_true_relative_sizes(monkeypatch):
    monkeypatch.setattr("fab._report.picture.SET_PIXELS", 800)
    body, ink = body_and_ink(
        set_picture([sprite_of(view_of("d6", size=size), 300) for size in (12, 24, *[16] * 8)])
    )
    dice, count = ndimage.label(ndimage.binary_closing(body | ink, iterations=2))
    widths = sorted(columns.stop - columns.start for _, columns in ndimage.find_objects(dice))
    assert count == 10
    assert widths[-1] / widths[0] == pytest.approx(2, rel=0.02)


def test_a_finned_die_stands_on_grey_supports(cli, tmp_path):
    run = cli("build", "d8", "--fins", "--format", "png", "--colour", "#0000ff", "--ink", "#ff0000")
    assert run.status == 0, run.err
    body, ink = body_and_ink((tmp_path / "out/d8.png").read_bytes())
    pixels = np.asarray(Image.open(tmp_path / "out/d8.png")).astype(int)
    support = (pixels.max(axis=2) < 150) & (np.ptp(pixels, axis=2) < 20)
    assert min(body.mean(), support.mean()) > 0.02
    assert ink.any()
    assert np.nonzero(support)[0].mean() > np.nonzero(body)[0].mean() + 100
