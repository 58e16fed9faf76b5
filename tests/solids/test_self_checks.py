"""The checks that stand between a faulty solid and a file."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely.affinity
import trimesh
from manifold3d import Manifold
from reloading import step_solid
from variety import standard_die

from fab import InputError, build
from fab._die.die import FIRST_REGION
from fab._die.regions import Flat, Region, Vee
from fab._mass.closed_form import die_moments, face_moments
from fab._outline.outline import Outline
from fab._solids.brep.dice import die_brep
from fab._solids.brep.parts import BrepPart
from fab._solids.brep.step import step_bytes
from fab._solids.mesh import soundness
from fab._solids.mesh.dice import die_parts, die_solid
from fab._solids.mesh.manifolds import to_mesh


def with_first_label_at(die, *moves):
    first, *others = die.faces
    moved = tuple(
        replace(own, outline=Outline.of_polygon(shapely.affinity.translate(own.outline.polygon, *move)))
        for own in first.regions
        for move in moves
    )
    return replace(die, faces=(replace(first, regions=moved), *others))


def test_pockets_that_collide_are_caught_though_the_mesh_is_closed():
    die = standard_die("d6")
    faces = (replace(face, regions=tuple(f.at_depth(7.5) for f in face.regions)) for face in die.faces)
    colliding = replace(die, faces=tuple(faces))
    with pytest.raises(InputError, match="disagrees with its mass report"):
        soundness.check_mesh(soundness.sound_mesh(die_solid(colliding)), die_moments(colliding))


@pytest.mark.parametrize(
    ("name", "options", "moves"),
    [
        ("d6", {}, [(0, 0), (0.5, 0.3)]),
        ("d6", {}, [(7, 0)]),
        ("d6", {"emboss": True}, [(0, 0), (0.5, 0.3)]),
        ("d6", {"emboss": True}, [(7, 0)]),
        ("d6", {"edge": "round:2"}, [(6, 0)]),
        ("d20", {}, [(0, -3.5)]),
    ],
    ids=str,
)
def test_labels_that_overlap_or_leave_their_face_are_caught(name, options, moves):
    faulty = with_first_label_at(standard_die(name, **options), *moves)
    with pytest.raises(InputError, match="disagrees with its mass report"):
        soundness.check_mesh(soundness.sound_mesh(die_solid(faulty)), die_moments(faulty))


@pytest.mark.parametrize("profile", [Flat(), Vee(10)], ids=str)
def test_a_raised_border_round_a_cut_numeral_agrees_in_the_mesh_the_step_and_the_mass(profile, tmp_path):
    die = standard_die("d6")
    first, *others = die.faces
    frame = shapely.box(-7.5, -7.5, 7.5, 7.5).difference(shapely.box(-6.5, -6.5, 6.5, 6.5))
    bordered = replace(first, regions=(*first.regions, Region(Outline.of_polygon(frame), 0.5, profile)))
    framed = replace(die, faces=(bordered, *others))
    lean = 0.5 * np.tan(np.radians(5)) if isinstance(profile, Vee) else 0  # of each wall, at its top
    border = 56 * (1 - lean) * 0.5
    moments = die_moments(framed)
    assert moments.total == pytest.approx(die_moments(die).total + border, abs=0.01)

    mesh, surfaces = soundness.sound_mesh_with_ids(die_solid(framed))
    reloaded = trimesh.Trimesh(*mesh, process=False)
    (tmp_path / "d6.step").write_bytes(
        step_bytes("d6", [BrepPart("d6", die_brep(framed, 1.0, moments).solid)])
    )
    solid = step_solid(tmp_path / "d6.step")
    assert [reloaded.volume, solid.Volume()] == pytest.approx([moments.total] * 2, rel=1e-5)
    for centroid in (reloaded.center_mass, solid.Center().toTuple()):
        assert centroid == pytest.approx(moments.centroid, abs=2e-4)
    heights = bordered.frame.to_face(reloaded.triangles_center)[:, 2]
    assert (heights[surfaces == FIRST_REGION] < 0).all() and (heights[surfaces == FIRST_REGION + 1] > 0).all()


def test_a_rim_is_one_more_region_and_only_the_labels_take_ink():
    plain, rimmed = standard_die("d6", text_height=6), standard_die("d6", text_height=6, bumpers=0.5)
    assert [(region.role, bool(region.ink)) for region in rimmed.regions_on(0)] == [
        ("rim", False),
        ("label", True),
    ]
    rim = 17**3 - 16**3 - 6 * 15**2 * 0.5  # a cube of 16 mm, grown by 0.5 and cut back inside each ring
    assert die_moments(rimmed).total == pytest.approx(die_moments(plain).total + rim)
    body, inked = die_parts(rimmed)
    assert body.volume() == pytest.approx(die_moments(rimmed).total)
    assert [solid.volume() for solid in inked.values()] == pytest.approx([16**3 - die_moments(plain).total])


def labels_of(die, face):
    (solid,) = die_parts(replace(die, faces=(face,)))[1].values()
    return solid


def test_a_leak_that_only_the_weld_makes_is_caught():
    cube = Manifold.cube((1, 1, 1)).translate((10, 10, 0))
    assert len(soundness.sound_mesh(cube + cube.translate((1.001, 1.001, 0))).triangles) == 24
    with pytest.raises(InputError, match="would leak"):
        soundness.sound_mesh(cube + cube.translate((1 + 1e-8, 1 + 1e-8, 0)))


def test_every_build_checks_its_mesh(tmp_path, monkeypatch):
    monkeypatch.setattr("fab._build.printing.die_solid", lambda die: die_solid(die).scale((1, 1, 1.001)))
    with pytest.raises(InputError, match="disagrees with its mass report"):
        build("d6", out=tmp_path)


@pytest.mark.parametrize("name", ["d4", "d6", "d8"])
def test_the_deepest_pockets_keep_a_wall_between_them(tmp_path, name):
    """Marks that fill their faces, so that only the wall keeps them apart."""
    (tmp_path / "disc.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>')
    die = standard_die(name, labels=[tmp_path / "disc.svg"] * int(name[1]), depth=2.2, margin=0.1, size=20)
    pockets = [labels_of(die, face) for face in die.faces]
    wall = min(one.min_gap(other, 5) for one, other in combinations(pockets, 2))
    assert 0.39 < wall < 0.45


@pytest.mark.parametrize(
    "options", [{}, {"depth": 2.5}, {"emboss": True, "bumpers": 0}, {"pip_style": "flat"}], ids=str
)
def test_the_moments_of_pips_are_those_of_their_mesh(options):
    die = standard_die("d6", pips=True, **options)
    for face in die.faces[:3]:
        mesh = trimesh.Trimesh(*to_mesh(labels_of(die, face)))
        moments = face_moments(face) * (1 if face.height else -1)
        assert moments.centroid == pytest.approx(mesh.center_mass, abs=1e-3)
        assert moments.inertia == pytest.approx(mesh.moment_inertia, abs=1e-3 * mesh.moment_inertia.max())
