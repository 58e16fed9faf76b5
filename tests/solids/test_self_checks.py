"""The checks that stand between a faulty solid and a file."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely.affinity
import trimesh
from manifold3d import Manifold
from variety import standard_die

from fab import InputError, build
from fab._mass.closed_form import die_moments, face_moments
from fab._outline.outline import Outline
from fab._solids.mesh import soundness
from fab._solids.mesh.dice import die_parts
from fab._solids.mesh.facewise import facewise_surface
from fab._solids.mesh.manifolds import to_mesh


def with_first_label_at(die, *moves):
    first, *others = die.faces
    moved = tuple(
        replace(own, outline=Outline.of_polygon(shapely.affinity.translate(own.outline.polygon, *move)))
        for own in first.features
        for move in moves
    )
    return replace(die, faces=(replace(first, features=moved), *others))


def test_pockets_that_collide_are_caught_though_the_mesh_is_closed():
    die = standard_die("d6")
    faces = (
        replace(face, features=tuple(replace(f, depth=7.5) for f in face.features)) for face in die.faces
    )
    colliding = replace(die, faces=tuple(faces))
    with pytest.raises(InputError, match="disagrees with its mass report"):
        soundness.check_mesh(soundness.die_mesh(colliding, np.eye(3, 4)), die_moments(colliding))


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
        soundness.check_mesh(soundness.die_mesh(faulty, np.eye(3, 4)), die_moments(faulty))


def test_a_pocket_that_only_might_collide_is_left_to_the_boolean():
    die = standard_die("d4")
    near = with_first_label_at(die, (0, 1.5))
    assert facewise_surface(die) and not facewise_surface(near)
    volume = trimesh.Trimesh(*soundness.die_mesh(near, np.eye(3, 4))).volume
    assert volume == pytest.approx(die_moments(die).total, rel=1e-6)


def test_a_leak_that_only_the_weld_makes_is_caught():
    cube = Manifold.cube((1, 1, 1)).translate((10, 10, 0))
    assert len(soundness.sound_mesh(cube + cube.translate((1.001, 1.001, 0))).triangles) == 24
    with pytest.raises(InputError, match="would leak"):
        soundness.sound_mesh(cube + cube.translate((1 + 1e-8, 1 + 1e-8, 0)))


def test_every_build_checks_its_mesh(tmp_path, monkeypatch):
    taller = np.diag([1, 1, 1.001])
    monkeypatch.setattr(
        "fab._build.printing.die_mesh", lambda die, pose: soundness.die_mesh(die, taller @ pose)
    )
    with pytest.raises(InputError, match="disagrees with its mass report"):
        build("d6", out=tmp_path)


@pytest.mark.parametrize("name", ["d4", "d6", "d8"])
def test_the_deepest_pockets_keep_a_wall_between_them(tmp_path, name):
    """Marks that fill their faces, so that only the wall keeps them apart."""
    (tmp_path / "disc.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>')
    die = standard_die(name, labels=[tmp_path / "disc.svg"] * int(name[1]), depth=2.2, margin=0.1, size=20)
    pockets = [die_parts(replace(die, faces=(face,)))[1] for face in die.faces]
    wall = min(one.min_gap(other, 5) for one, other in combinations(pockets, 2))
    assert 0.39 < wall < 0.45


@pytest.mark.parametrize("options", [{}, {"depth": 2.5}, {"emboss": True}, {"pip_style": "flat"}], ids=str)
def test_the_moments_of_pips_are_those_of_their_mesh(options):
    die = standard_die("d6", pips=True, **options)
    for face in die.faces[:3]:
        mesh = trimesh.Trimesh(*to_mesh(die_parts(replace(die, faces=(face,)))[1]))
        moments = face_moments(face) * (1 if die.embossed else -1)
        assert moments.centroid == pytest.approx(mesh.center_mass, abs=1e-3)
        assert moments.inertia == pytest.approx(mesh.moment_inertia, abs=1e-3 * mesh.moment_inertia.max())
