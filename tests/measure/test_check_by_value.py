"""`check` and `simulate`, when they are told the job that a model was made from."""

import re

import numpy as np
import pytest
import trimesh
from sweeps import one_in

import fab

D120 = "disdyakis-triacontahedron"


def job_of(*dice, **options):
    return {"dice": list(dice), **options}


def turned(die, seed=1):
    """The die's mesh in some other pose, and the rotation that took it there."""
    pose = trimesh.transformations.random_rotation_matrix(np.random.default_rng(seed).random(3))
    pose[:3, 3] = 30, -5, 11
    return die.to_trimesh().apply_transform(pose), pose[:3, :3]


def codes(die):
    return [finding.code for finding in die.findings if finding.code.startswith("job")]


@pytest.mark.parametrize(
    ("die", "options"),
    one_in(
        3,
        [
            ("d4", {}),
            ("d4", {"clip": 2}),
            ("d6", {"pips": True, "edge": "round:1.5"}),
            ("d8", {"emboss": True}),
            ("d00", {"sanding": 0.2, "shrinkage": 2}),
            ("d9", {"shape": "dodecahedron", "draft": 10}),
            ("d8", {"route": "mill"}),
            ("d6", {"shape": "crystal", "hollow": 2, "plugs": False}),
            ("d2", {"shape": "coin"}),
        ],
    ),
)
def test_each_face_of_a_turned_model_gets_its_value(die, options):
    (built,) = fab.preview(die, **options).dice
    mesh, rotation = turned(built)
    (checked,) = fab.check(mesh, job=job_of("d10", "d12", die, **options) if not options else built).dice
    shown = np.argmax(
        np.array(checked.tops) @ rotation @ np.array([each.top for each in built.outcomes]).T, axis=1
    )
    assert checked.values == tuple(
        None if built.outcomes[at].reroll else built.outcomes[at].value for at in shown
    )
    assert (checked.job_die, codes(checked)) == (die, [])


def test_a_plate_is_matched_die_by_die_and_weighed_in_the_jobs_material(cli, tmp_path):
    (tmp_path / "job.toml").write_text(
        'version = 2\ndice = ["d00", "d10"]\nmaterial = "brass"\nformat = "stl"'
    )
    built = fab.build("job.toml").dice
    parts = [die.to_trimesh().apply_translation([40 * place, 0, 0]) for place, die in enumerate(built)]
    trimesh.util.concatenate(parts).export("both.stl")
    run = cli("check", "both.stl", "--job", "job.toml", "--format", "html", "--json")
    for die, checked in zip(built, run.json["dice"], strict=True):
        assert checked["name"] == die.name
        assert checked["mass"]["mass_g"] == pytest.approx(die.mass.mass_g, rel=1e-4)
        assert checked["bias"]["mean_change"] == pytest.approx(die.bias.mean_change, rel=0.02, abs=1e-4)
    page = (tmp_path / "out/both-check.html").read_text()
    assert "value 90" in page and "--job=job.toml" in page


@pytest.mark.long
def test_a_drilled_die_with_equal_opposites_is_judged_by_its_values():
    (built,) = fab.preview("d20", shape=D120, layout="halves").dice
    hole = trimesh.creation.cylinder(4, 16, transform=trimesh.transformations.translation_matrix([0, 0, 20]))
    drilled = built.to_trimesh().difference(hole)
    (by_face,), (by_value,) = fab.check(drilled).dice, fab.check(drilled, job=built).dice
    assert codes(by_value) == ["job-altered"] and len(by_value.bias.values) == 20
    thrown = fab.simulate(drilled, job=built, throws=100_000)
    worst = max(abs(each.probability / each.fair - 1) for each in thrown.values)
    assert worst < by_value.bias.worst_value_relative[1] + 0.04 < by_face.bias.worst_value_relative[1]


@pytest.mark.parametrize(
    ("made", "mirror", "cause"),
    [
        ({"die": "d8"}, 1, "its shape is that of no die in the job, which has d6 (cube)"),
        ({"die": "d6", "layout": [6, 3, 2, 5, 4, 1]}, 1, "does not have the labels of the job's d6"),
        ({"die": "d6", "face": {5: {"label": "X"}}}, 1, "they differ on face 5."),
        ({"die": "d6", "face": {5: {"label": "6"}}}, 1, "they differ on face 5."),
        ({"die": "d6"}, -1, "mirror image"),
        ({"die": "d6", "labels": [""]}, 1, "no labels to show how"),
    ],
)
def test_a_model_of_another_die_is_said_to_be_so(cli, tmp_path, made, mirror, cause):
    (tmp_path / "job.toml").write_text('version = 2\ndice = ["d6"]')
    turned(fab.preview(job_of(made)).dice[0])[0].apply_scale([mirror, 1, 1]).export("die.stl")
    run = cli("check", "die.stl", "--job", "job.toml", "--json")
    (die,) = run.json["dice"]
    assert run.status == 1 and die["values"] is None
    assert cause in next(each["message"] for each in die["findings"] if each["code"] == "job-mismatch")


@pytest.mark.parametrize(("one", "other"), [(16, 18), (18, 16), (19, 18), (6, 9), (13, 15), (3, 8)])
def test_a_numeral_that_is_much_like_the_right_one_is_told_from_it(one, other):
    plain = {"compensate": "none"}
    (made,) = fab.preview(job_of({"die": "d20", "face": {one: {"label": other}}}), **plain).dice
    (checked,) = fab.check(made.to_trimesh(), job=job_of("d20", **plain)).dice
    assert re.search(rf"they differ on faces? (9, )?{one}\.", checked.findings[0].message)  # 9 loses its dot


def test_of_two_dice_that_differ_only_in_size_the_right_one_is_taken():
    dice = fab.preview(job_of("d6", {"die": "d6", "name": "big", "scale": 1.5, "material": "brass"}))
    (checked,) = fab.check(dice.dice[1].to_trimesh(), job=dice).dice
    assert (checked.name, checked.mass.material, codes(checked)) == ("big", "brass", [])


@pytest.mark.parametrize(
    "options", [{"fill": "brass"}, {"inclusion": "3,0,0,4,steel"}, {"hollow": 2, "core": "water", "size": 24}]
)
def test_what_the_job_has_and_no_stl_holds_is_weighed_too(options):
    (built,) = fab.preview("d6", compensate="none", **options).dice
    mesh, rotation = turned(built)
    (checked,) = fab.check(mesh, job=built).dice
    assert checked.mass.centroid_um == pytest.approx(rotation @ built.mass.centroid_um, abs=0.5)
    assert checked.mass.mass_g == pytest.approx(built.mass.mass_g, rel=1e-4)
    assert (checked.bias.verdict, codes(checked)) == (built.bias.verdict, ["job-contents"])


def test_a_scaled_drilled_or_blank_model_keeps_its_values_with_a_remark():
    (built,) = fab.preview("d6").dice
    hole = trimesh.creation.cylinder(
        1.2, 6, transform=trimesh.transformations.translation_matrix([5.5, 5.5, 8])
    )
    models = {
        "job-size": built.to_trimesh().apply_scale(1.5),
        "job-altered": built.to_trimesh().difference(hole),
        "job-unlabelled": trimesh.creation.box([16, 16, 16]),
    }
    on_top = max(built.outcomes, key=lambda outcome: outcome.top[2])
    for code, model in models.items():
        (checked,) = fab.check(model, job=built).dice
        assert codes(checked) == [code]
        assert checked.values[np.argmax(np.array(checked.tops)[:, 2])] == on_top.value
        assert code != "job-altered" or f"holes on face {on_top.label}" in checked.findings[0].message


def test_a_die_is_thrown_with_its_own_values(cli):
    run = cli("simulate", "d6", "--values", "1,2,2,3,3,4", "--throws", "3000", "--json")
    assert [(each["value"], round(each["fair"] * 6)) for each in run.json["values"]] == [
        (1, 1),
        (2, 2),
        (3, 2),
        (4, 1),
    ]
    assert run.json["mean"] == pytest.approx(2.5, abs=0.06)


def test_a_job_is_thrown_as_its_finished_die(cli, tmp_path):
    (tmp_path / "job.toml").write_text(
        'version = 2\ndice = ["d4", "d6"]\ncompensate = "none"\ninclusion = [0, 0, 3, 5, "steel"]\nsize = 30'
    )
    assert "Name one, like --only d6" in cli("simulate", "job.toml").err
    thrown = cli("simulate", "job.toml", "--only", "d6", "--size", "16", "--throws", "30000", "--json").json
    (built,) = fab.preview("job.toml", only="d6", size=16).dice
    heavy, light = (pick(built.outcomes, key=lambda each: each.top[2]).value for pick in (max, min))
    chances = {each["value"]: each["probability"] for each in thrown["values"]}
    for value, estimate in zip(chances, built.bias.values, strict=True):
        assert estimate.probability[0] - 0.007 < chances[value] < estimate.probability[1] + 0.007
    assert chances[light] > 1.08 * chances[heavy]
    assert fab.simulate(built, throws=30_000).to_json() == thrown
    shift = -built.mass.centroid_um[2] / 1000
    assert fab.simulate(built, throws=30_000, shift=shift).p_value > 0.001


def test_raised_labels_that_are_a_part_of_their_own_are_found_on_slanting_faces(tmp_path):
    job = {"dice": ["d20"], "style": "enamel", "route": "filament", "fill": "pla"}
    (file,) = fab.build(job, out=tmp_path).dice[0].files["3mf"]
    (die,) = fab.check(file, job=job).dice
    assert die.values and not [finding for finding in die.findings if finding.code.startswith("job-")]
