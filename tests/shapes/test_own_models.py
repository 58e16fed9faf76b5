"""A maker's own model as a shape, and other makers' files of the new shapes."""

from unittest import mock

import numpy as np
import pytest
import trimesh
from reloading import check_against_report, closed_body, step_solid
from sweeps import long

import fab
from fab._measure.models import as_shape

ANYHOW = trimesh.transformations.rotation_matrix(0.7, [1, 2, 3], [30, -4, 9])


@pytest.fixture(autouse=True)
def _few_throws(monkeypatch):
    monkeypatch.setattr("fab._mass.bias.sensitivity._THROWS_ON_DEMAND", 400)
    monkeypatch.setattr("fab._mass.bias.landings._THROWS_FOR_ODDS", 3000)
    monkeypatch.setattr("fab._mass.bias.landings._THROWS_FOR_STRAYS", 500)


def saved(mesh, path):
    mesh.copy().apply_transform(ANYHOW).export(path)
    return path


def hull(*rings):
    """Each ring is a count of corners, a radius, a height and a turn in steps."""
    points = [
        (radius * np.cos(angle), radius * np.sin(angle), height)
        for count, radius, height, turn in rings
        for angle in (np.arange(count) + turn) * 2 * np.pi / count
    ]
    return trimesh.convex.convex_hull(points)


def test_a_brick_is_labelled_and_found_unfair(tmp_path):
    path = saved(trimesh.creation.box((15, 16, 17)), tmp_path / "brick.stl")
    die = fab.build("d6", shape=path, out=tmp_path, format="stl,step", edge="chamfer:0.3").dice[0]
    mesh = closed_body(die.files["stl"][0])
    check_against_report(mesh, die, {})
    assert sorted(mesh.extents) == pytest.approx([15, 16, 17], abs=1e-3)
    assert step_solid(die.files["step"][0]).Volume() == pytest.approx(mesh.volume, rel=1e-4)
    assert (die.fair_by, die.bias.verdict) == ("simulation", "fail")
    heights = {each.value: np.ptp(mesh.vertices @ each.top) for each in die.outcomes}
    chances = sorted(die.bias.values, key=lambda odds: heights[odds.value])
    assert chances[0].probability[0] > 1 / 6 > chances[-1].probability[1]  # it lies flattest most often


def test_a_symmetric_model_is_not_failed_for_noise_and_a_job_finds_it_beside_itself(tmp_path):
    saved(trimesh.creation.icosahedron().apply_scale(13), tmp_path / "mine.stl")
    job = tmp_path / "job.toml"
    job.write_text(
        '[[dice]]\ndie = "d20"\nshape = "mine.stl"\nlabels = ""\nlayout = "spindown"\n', encoding="utf-8"
    )
    die = fab.build(job).dice[0]
    assert (die.shape, die.fair_by, die.bias.worst_value_relative) == ("mine.stl", "simulation", (0, 0))


def test_a_hollow_is_refused_with_its_place(tmp_path):
    box = trimesh.creation.box((16, 16, 16)).subdivide()
    box.vertices[np.linalg.norm(box.vertices - [0, 0, 8], axis=1).argmin()] = 0, 0, 6.5
    box.export(tmp_path / "dented.stl")
    with pytest.raises(fab.InputError, match=r"not convex: it dips 1\.5 mm at 0, 0, 6\.5") as refusal:
        fab.build("d6", shape=tmp_path / "dented.stl", out=tmp_path)
    assert refusal.value.problems[0].option == "shape"


@pytest.mark.parametrize(
    ("mesh", "said"),
    [
        (trimesh.creation.icosphere(3, 10), "1280 faces"),
        (
            trimesh.creation.box((9, 9, 9))
            + trimesh.creation.box((9, 9, 9), ANYHOW).apply_translation((40, 0, 0)),
            "2 solids",
        ),
        (hull((4, 9, 8, 0), (4, 9, -8, 0)), "too few"),
    ],
)
def test_a_model_that_is_no_such_die_is_refused(tmp_path, mesh, said):
    with pytest.raises(fab.InputError, match=said):
        fab.build("d8", shape=saved(mesh, tmp_path / "model.stl"), out=tmp_path)


@pytest.mark.parametrize(
    ("mesh", "shape", "strays"),
    [
        (hull((4, 10, 12, 0), (4, 10, -12, 0), (1, 0, 18, 0), (1, 0, -18, 0)), "crystal:4", False),
        (hull((4, 10, 0, 0), (1, 0, 24, 0), (1, 0, -5, 0)), "shard", True),
        (hull((5, 10, 11, 0), (5, 10, -11, 0.5), (1, 0, 20, 0), (1, 0, -20, 0)), "barrel:10", False),
        (hull((80, 14, 2, 0), (80, 14, -2, 0)), "coin", True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_check_knows_another_makers_proportions(tmp_path, mesh, shape, strays):
    (die,) = fab.check(saved(mesh, tmp_path / "theirs.stl"), format="html", out=tmp_path).dice
    assert (die.shape, die.bias.verdict) == (shape, "warn" if strays else "pass")
    assert (die.bias.stray_rests[0] > 0) == strays == ("stray-rests" in [each.code for each in die.findings])


@pytest.mark.parametrize(("die", "shape"), [long("d4", "arch"), long("d12", "tetartoid"), ("d7", "prism:7")])
def test_check_agrees_with_the_build(tmp_path, die, shape):
    built = fab.build(die, shape=shape, out=tmp_path).dice[0]
    (seen,) = fab.check(saved(closed_body(built.files["stl"][0]), tmp_path / "turned.stl")).dice
    assert seen.shape == shape and seen.size_mm == pytest.approx(built.size_mm, abs=0.01)
    assert seen.bias.worst_value_relative == pytest.approx(built.bias.worst_value_relative, abs=1e-3)


def test_a_model_that_is_refused_is_read_once_for_a_whole_set(cli):
    trimesh.creation.icosphere(3, 8).export("ball.stl")
    with mock.patch.object(as_shape, "read_model", wraps=as_shape.read_model) as reader:
        run = cli("build", "--shape", "ball.stl")
    assert run.status == 2 and "may have 400" in " ".join(run.err.split())
    assert reader.call_count == 1
