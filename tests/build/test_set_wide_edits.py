"""Faces for every die, nudges up to the real limit, a picture across a d4, and building some dice only."""

import re
from pathlib import Path

import numpy as np
import pytest
import shapely
import trimesh
from reloading import closed_body, ink, step_solid
from scipy.spatial import cKDTree
from sweeps import one_in

import fab
from fab._job.job import Job
from fab._job.job_changes import with_remedy
from fab._job.job_editor import with_settings
from fab._job.resolving import resolve

STAR = Path(__file__).parents[2] / "examples/art/star.svg"


def labels(job):
    return {die.name: {int(own.value): own.label for own in die.outcomes} for die in fab.preview(job).dice}


def mesh_of(die):
    return trimesh.Trimesh(die.vertices, die.triangles)


def thinnest_wall_between_pockets(die):
    """From points on each pocket's surface, which are told apart by the face that they lie under."""
    mesh, tops = mesh_of(die), np.array([outcome.top for outcome in die.outcomes])
    inner = mesh.submesh([(mesh.triangles_center @ tops.T).max(axis=1) < die.size_mm / 2 - 1e-4], append=True)
    pockets = [
        trimesh.remesh.subdivide_to_size(part.vertices, part.faces, 0.15)[0]
        for part in inner.split(only_watertight=False)
    ]
    owners = [(points[(points @ tops.T).max(axis=1).argmax()] @ tops.T).argmax() for points in pockets]
    trees = list(map(cKDTree, pockets))
    return min(
        trees[a].query(pockets[b], distance_upper_bound=1)[0].min()
        for a in range(len(pockets))
        for b in range(a)
        if owners[a] != owners[b]
    )


def test_the_sets_faces_reach_every_die_that_has_them():
    found = labels({"face": {"highest": {"label": "H"}, "Lowest": {"label": "L"}, "4": {"label": "IV"}}})
    assert found["d4"] == {1: "L", 2: "2", 3: "3", 4: "IV"}
    assert (found["d10"][10], found["d00"][100], found["d20"][20]) == ("H", "H", "H")
    assert (found["d00"][10], found["d00"][40], found["d20"][4]) == ("L", "40", "IV")


def test_a_dies_face_wins_over_the_sets_and_a_value_over_a_rank():
    own = {"highest": {"label": "A"}, "lowest": {"label": "B"}, "1": {"label": "C"}}
    job = {"face": {"6": {"label": "S", "depth": 0.5}}, "dice": [{"die": "d6", "face": own}]}
    assert labels(job)["d6"] == {1: "C", 2: "2", 3: "3", 4: "4", 5: "5", 6: "A"}
    assert {own.label: own.depth_mm for own in fab.preview(job).dice[0].outcomes}["A"] == 0.5


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('dice = ["d6"]\n[face.7]\nlabel = "X"', "line 2: no die has a face '7'"),
        ('dice = ["d6"]\n[face.highest]\nlabel = "X"\nscale = 9', "d6: face 6: the label runs off"),
        ('dice = ["d6"]\n[face.highest]\nsize = 9', "line 3: size: is not a setting here"),
        ('dice = ["d6"]\n[face.6]\nlabel = "X"\nacross = true', "`across` is for a die whose faces carry"),
        ('dice = ["d4"]\n[face.4]\nacross = true', "`across` needs something to put there"),
        (
            'dice = ["d4"]\n' + "".join(f'[face.{n}]\nacross = true\nlabel = "X"\n' for n in "123"),
            "no numeral left",
        ),
        ('dice = ["d6"]\nonly = "d8"', "no die is called 'd8'"),
    ],
)
def test_mistakes_are_named(tmp_path, text, said):
    (tmp_path / "job.toml").write_text(text)
    with pytest.raises(fab.InputError, match=said):
        fab.preview(tmp_path / "job.toml")


def test_a_sets_face_is_edited_where_it_stands_and_keeps_its_comments():
    job = Job.of_text('[[dice]]\ndie = "d6"\n\n[face.Highest]\nlabel = "X"  # mine\n')
    job = with_settings(job, {"face": {"highest": {"depth": 2}, "1": {"label": "I"}}, "size": 18})
    assert job.document["face"] == {"Highest": {"label": "X", "depth": 2}, "1": {"label": "I"}}
    assert "# mine" in job.text and job.document["size"] == 18
    mended = with_remedy(job, {"depth": 0.5}, 0)
    assert mended.document["face"] == job.document["face"] and resolve(mended).dice[0].faces[6].depth == 0.5


def test_a_whole_dies_labels_move_and_turn():
    plain, moved = (
        fab.preview({"dice": ["d6"], **own}).dice[0] for own in ({}, {"offset": [1, -0.5], "turn": 90})
    )
    for before, after in zip(plain.outcomes, moved.outcomes, strict=True):
        upright, turned = (ink(mesh_of(die), before.top, before.text_up, 7.9) for die in (plain, moved))
        wanted = shapely.affinity.translate(shapely.affinity.rotate(upright, 90, origin=(0, 0)), 1, -0.5)
        assert wanted.symmetric_difference(turned).area < 0.01
        assert np.cross(before.top, before.text_up) == pytest.approx(after.text_up, abs=1e-6)


@pytest.mark.parametrize("offset", one_in(4, [[0.2, 0], [-0.2, 0], [0, 0.2], [0, -0.2]]))
def test_every_label_of_the_set_has_room_for_a_nudge(offset):
    for die in fab.preview({"offset": offset}).dice:
        assert mesh_of(die).volume == pytest.approx(die.mass.volume_mm3, rel=1e-5)


@pytest.mark.parametrize(
    "beside",
    one_in(
        4,
        [
            {"compensate": "none"},
            {},
            {"compensate": "centroid"},
            {"compensate": "centroid", "vary": "weight"},
        ],
    ),
    ids=str,
)
def test_labels_moved_as_far_as_is_offered_keep_a_wall_between_their_pockets(beside):
    job = {"dice": ["d8"], "depth": 1.6, "margin": 0.2, **beside}
    with pytest.raises(fab.InputError, match="It can move as far as") as refusal:
        fab.preview(job, offset=[0, -3])
    (remedy,) = refusal.value.problems[0].remedies
    die = fab.preview(job, **remedy).dice[0]
    most = 0.45 if die.compensation is None else 1
    assert mesh_of(die).is_watertight and 0.39 < thinnest_wall_between_pockets(die) < most
    with pytest.raises(fab.InputError):
        fab.preview(job, offset=[0, remedy["offset"][1] - 0.03])


def test_a_label_stops_a_wall_short_of_the_side_of_a_cube():
    job = {"dice": [{"die": "d6", "face": {"1": {"offset": [9, 0]}}}]}
    with pytest.raises(fab.InputError) as refusal:
        fab.preview(job)
    job["dice"][0] |= refusal.value.problems[0].remedies[0]
    die = fab.preview(job).dice[0]
    one = next(own for own in die.outcomes if own.value == 1)
    assert ink(mesh_of(die), one.top, one.text_up, 7.9).bounds[2] == pytest.approx(8 - 0.4, abs=0.02)


def test_a_picture_across_a_d4_takes_one_face_and_leaves_the_others(tmp_path):
    job = {"face": {"highest": {"art": STAR, "across": True}}, "dice": ["d4", "d6"], "format": "stl,step"}
    job["compensate"] = "none"
    d4, d6 = fab.build(job, out=tmp_path, only="d4").dice[0], fab.preview(job).dice[1]
    assert "star.svg" in [own.label for own in d6.outcomes]
    mesh, plain = closed_body(d4.files["stl"][0]), mesh_of(fab.preview("d4", compensate="none").dice[0])
    assert step_solid(d4.files["step"][0]).Volume() == pytest.approx(mesh.volume, rel=1e-4)
    for outcome in d4.outcomes:
        down = -np.array(outcome.top)
        up = np.linalg.svd(down[None])[2][1]
        now, before = (ink(own, down, up, d4.size_mm / 4 - 0.05) for own in (mesh, plain))
        if outcome.value == 4:
            assert now.geom_type == "Polygon" and now.contains(shapely.Point(0, 0)) and now.area > 20
        else:
            assert now.symmetric_difference(before).area < 1e-3


def test_only_builds_the_named_dice_and_does_not_call_the_others_stale(cli, tmp_path):
    (tmp_path / "job.toml").write_text('clip = 2\ndice = ["d4", "d6", "d6", "d00"]')
    cli("build", "job.toml")
    whole = {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}
    (tmp_path / "out/d6-2.stl").unlink()
    run = cli("build", "job.toml", "--only", "D6-2,d%", "--json")
    assert [die["name"] for die in run.json["dice"]] == ["d6-2", "d00"] and "earlier build" not in run.err
    assert {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()} == whole


@pytest.mark.parametrize("name", ["d8", "d12"])
def test_the_classic_d8_and_d12_keep_their_odd_values_on_one_half(name):
    die = fab.preview({"dice": [name], "layout": "classic"}).dice[0]
    tops, values = (
        np.array([own.top for own in die.outcomes]),
        np.array([int(own.value) for own in die.outcomes]),
    )
    assert set(values + values[(tops @ tops.T).argmin(axis=1)]) == {len(values) + 1}
    assert ((tops @ tops[values % 2 == 1].sum(axis=0) > 0) == values % 2).all()


@pytest.mark.long
def test_a_sets_warnings_are_told_once_for_each_cause_with_the_remedy_first(cli):
    run = cli("build", "--font", "Kaushan Script", "--process", "fdm:0.6", "--json")
    assert sum(own["severity"] == "warning" for die in run.json["dice"] for own in die["findings"]) > 7
    told = re.findall(r"(?m)^warning \(.*?\): (\w+)", run.err)
    assert 1 <= len(told) <= 2 and set(told) <= {"Use", "Balance"}
