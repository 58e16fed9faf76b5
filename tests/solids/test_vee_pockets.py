import math

import numpy as np
import pytest
import shapely
import trimesh
from scipy import ndimage
from sweeps import one_in

import fab
from fab._cam.cutters import VBit
from fab._die.regions import Region, Vee
from fab._mass.moments import mesh_moments
from fab._mass.regions import region_moments
from fab._outline.medial import medial_axis
from fab._outline.outline import Outline
from fab._solids.mesh.sloping import sloping_solid, vee_solid
from fab._solids.mesh.soundness import sound_mesh

STAR = [
    (2 * math.cos(i * math.pi / 5) / (1 + i % 2), 2 * math.sin(i * math.pi / 5) / (1 + i % 2))
    for i in range(10)
]
FIGURES = {
    "bar": shapely.box(1, 2, 5, 2.5),
    "frame": shapely.box(0, 0, 4, 4) - shapely.box(1, 1, 2, 2.5),
    "disc": shapely.Point(3, 1).buffer(1),
    "ring": shapely.Point(0, 1).buffer(2) - shapely.Point(0.2, 1).buffer(1.3),
    "star": shapely.Polygon(STAR),
    "island in a counter": shapely.box(0, 0, 5, 5) - shapely.box(1, 1, 4, 4) | shapely.box(2, 2, 3, 3.5),
    "corner to corner": shapely.box(0, 0, 1, 1) | shapely.box(1, 1, 3, 2),
    "ridge at the depth limit": shapely.LineString([(0, 0), (3, 1), (4, 4)]).buffer(0.8 * Vee(60).spread, 40),
}


def vee_moments(outline, depth, profile):
    return region_moments(Region(outline, -depth, profile), 0) * -1


@pytest.mark.parametrize("angle", [20, 60, 120])
@pytest.mark.parametrize("name", FIGURES)
def test_moments_and_mesh_match_a_stack_of_inset_slices(name, angle):
    outline, profile, count = Outline.of_polygon(FIGURES[name]), Vee(angle), 100
    depth = min(0.8, medial_axis(outline).widest / profile.spread)
    heights = (np.arange(count) + 0.5) / count * depth
    slices = shapely.buffer(outline.polygon, -heights * profile.spread, quad_segs=32)
    volumes = shapely.area(slices) * depth / count
    centroid = volumes @ np.column_stack([shapely.get_coordinates(shapely.centroid(slices)), -heights])

    found = vee_moments(outline, 0.8, profile)
    assert found.total == pytest.approx(volumes.sum(), rel=2e-3)
    assert found.centroid == pytest.approx(centroid / volumes.sum(), abs=2e-3)

    cutter = vee_solid(outline, 0.8, profile, 0.05)
    sound_mesh(cutter.rotate((31, 47, 5)).translate((20, -20, 20)))
    meshed = mesh_moments(*sound_mesh(cutter.trim_by_plane((0, 0, -1), 0)))
    assert meshed.total == pytest.approx(found.total, abs=4e-4 * outline.polygon.area)
    assert meshed.second / meshed.total == pytest.approx(found.second / found.total, abs=0.01)


def test_a_square_is_carved_as_a_pyramid():
    found = vee_moments(Outline.of_polygon(shapely.box(-1, -1, 1, 1)), 5, Vee(90))
    assert found.total == pytest.approx(4 / 3)
    assert found.centroid == pytest.approx([0, 0, -1 / 4])
    assert np.diag(found.second) == pytest.approx([4 / 15, 4 / 15, 2 / 15])


@pytest.mark.parametrize("profile", [Vee(60), Vee(60, tip=0.2)], ids=["pointed", "flat tip"])
def test_nothing_is_carved_from_an_empty_outline(profile):
    empty = Outline.of_polygon(shapely.Polygon())
    assert vee_moments(empty, 0.8, profile).total == 0
    assert sloping_solid(empty, 0.8, profile, 0.05).is_empty()


def swept_depths(figure, bit, depth, step):
    """Each cell's x, y and depth on a grid, when the bit is lowered as far as it can go in every cell."""
    left, bottom, right, top = figure.buffer(bit.tip).bounds
    x, y = np.meshgrid(np.arange(left, right, step), np.arange(bottom, top, step))
    clearance = shapely.distance(figure.boundary, shapely.points(x, y)) * shapely.contains_xy(figure, x, y)
    reach = np.arange(-round(bit.flat / step), round(bit.flat / step) + 1)
    deepest = ndimage.maximum_filter(clearance, footprint=np.hypot(*np.meshgrid(reach, reach)) <= reach[-1])
    return x, y, np.clip((deepest - bit.flat) / bit.profile.spread, 0, depth)


@pytest.mark.parametrize("bit", [VBit(30, 0.3), VBit(90, 0.2)], ids=str)
@pytest.mark.parametrize("name", one_in(2, ["bar", "ring", "star", "disc", "corner to corner"]))
def test_a_flat_tips_mesh_and_moments_match_a_bit_lowered_into_every_cell(name, bit):
    outline = Outline.of_polygon(FIGURES[name])
    region = bit.leaves(Region(outline, -0.8))
    x, y, depths = swept_depths(outline.polygon, bit, 0.8, step := 1 / 140)
    volume, centre = (
        depths.sum() * step**2,
        [np.average(each, weights=depths) for each in (x, y, -depths / 2)],
    )

    cutter = sloping_solid(region.outline, region.depth, region.profile, 0.05)
    sound_mesh(cutter.rotate((31, 47, 5)).translate((20, -20, 20)))
    meshed, weighed = (
        mesh_moments(*sound_mesh(cutter.trim_by_plane((0, 0, -1), 0))),
        region_moments(region, 0) * -1,
    )
    for found in (meshed, weighed):
        assert found.total == pytest.approx(volume, rel=0.01)
        assert found.centroid == pytest.approx(centre, abs=0.004)
    assert meshed.total == pytest.approx(weighed.total, abs=6e-4 * outline.polygon.area)


def test_strokes_of_even_width_that_end_short_of_the_floor_are_weighed_rightly(tmp_path):
    cut = {"tool": "vbit:60:0.3", "depth": 0.8, "font": "Audiowide", "compensate": "none"}
    (die,) = fab.build("d4", out=tmp_path, **cut).dice
    assert trimesh.load_mesh(die.files["stl"][0]).volume == pytest.approx(die.mass.volume_mm3, abs=0.05)
