"""No text locks the studio, and whatever is wrong with a job can be mended where it was made."""

import pytest
from random_maker import BAD_TEXTS
from studio_edits import design, edit, problems

import fab
from fab._job.job import Job
from fab._job.resolving import resolve

SHARED = '[face.highest]\nlabel = "X"\nscale = 9\n\n[[dice]]\ndie = "d6"\n\n[[dice]]\ndie = "d8"\n'


@pytest.mark.parametrize("text", [text for text in BAD_TEXTS if text.strip() and "labels" not in text])
def test_any_text_opens_with_its_problem_and_is_undone(workspace, folder, text):
    (folder / "bad.toml").write_text(text)
    workspace.open_file("bad.toml")
    job = workspace.open_job
    found = problems(job)
    assert found and not any("A fault" in note.message for note in found)
    edit(job, "text", text='version = 2\ndice = ["d6"]\n')
    assert not problems(job)
    job.stored.history.move(-1)
    assert problems(job) == found


@pytest.mark.parametrize("table", ["face.6", "routes.resin.face.6"])
@pytest.mark.parametrize(("to", "left"), [("3", {"3": {"label": "A"}}), (None, {})])
def test_a_setting_that_has_lost_its_face_is_kept_to_move_or_remove(job_of, table, to, left):
    job = job_of(f'route = "resin"\n[[dice]]\ndie = "d6"\n[dice.{table}]\nlabel = "A"\n')
    edit(job, die="d6", changes={"values": [0, 0, 1, 1, 2, 3]})
    edit(job, die="d6", faces=["2"], changes={"turn": 5})
    (lost,) = problems(job)
    assert lost.lost_face == "6" and "Text: A" in lost.message
    edit(job, "moveFace", die="d6", face="6", to=to)
    assert not problems(job) and design(job).dice[0].faces.own == {"2": {"turn": 5}} | left


def test_a_face_that_no_die_has_any_more_is_the_sets_problem(job_of):
    job = job_of('dice = ["d6", "d20"]\n[face.20]\nturn = 5\n')
    edit(job, "remove", die="d20")
    assert [note.lost_face for note in design(job).problems] == ["20"]
    assert edit(job, "moveFace", face="20", to="highest")["face"] == {"highest": {"turn": 5}}


def test_a_face_is_edited_in_the_routes_table_if_that_is_where_it_was_set(job_of):
    job = job_of('route = "laser"\ndice = ["d6"]\n[routes.laser.face.6]\nturn = 5\n')
    document = edit(job, faces=["6"], changes={"turn": 9, "scale": 0.5})
    assert (document["routes"], document["face"]) == (
        {"laser": {"face": {"6": {"turn": 9}}}},
        {"6": {"scale": 0.5}},
    )


@pytest.mark.parametrize("changes", [{"values": [0, 0, 1, 1, 2, 3]}, {"shape": "crystal"}])
def test_a_numbering_that_no_longer_fits_offers_the_balanced_one(job_of, changes):
    job = job_of('dice = ["d6"]')
    edit(job, "number", die="d6", faces=list("213456"))
    edit(job, die="d6", changes=changes)
    (problem,) = problems(job)
    edit(job, "remedy", dice=["d6"], changes=problem.remedies[0].changes)
    assert not problems(job) and design(job).dice[0].settings == changes | {"layout": "balanced"}


@pytest.mark.parametrize(
    "entry", ['face.6.art = "gone.svg"', 'shape = "gone.stl"', "values = [1]", "pips = true\nbraille = true"]
)
def test_faces_can_be_chosen_and_changed_while_the_die_cannot_be_made(job_of, entry):
    job = job_of(f'[[dice]]\ndie = "d6"\n{entry}\n')
    edit(job, die="d6", faces=["2"], changes={"turn": 5})
    (die,) = design(job).dice
    assert die.key is None and die.faces.values == list("123456") and die.faces.own["2"] == {"turn": 5}


def test_a_missing_picture_is_taken_off_where_it_was_set(job_of):
    job = job_of('dice = ["d6", "d8"]\n[face.highest]\nart = "gone.svg"\n')
    edit(job, "remedy", dice=["d6"], changes=problems(job)[0].remedies[0].changes)
    assert not problems(job) and "face" not in job.job.document


def test_a_remedy_mends_the_sets_face_and_leaves_a_dies_own(job_of):
    job = job_of(SHARED)
    edit(job, die="d8", faces=["8"], changes={"scale": 8})
    for die, face in ("d6", "6"), ("d8", "8"):
        document = edit(job, "remedy", dice=[die], changes={"face": {face: {"scale": int(face) / 10}}})
    assert document["face"] == {"highest": {"label": "X", "scale": 0.6}}
    assert [die.get("face") for die in document["dice"]] == [None, {"8": {"scale": 0.8}}]


def test_one_die_is_left_out_of_a_face_that_every_die_has(job_of):
    job = job_of(SHARED.replace("9", "0.5"))
    document = edit(job, die="d6", faces=["6"], changes={"from_set": False})
    assert [list(die.faces.shared) for die in design(job).dice] == [[], ["8"]]
    left_out, kept = fab.preview(document).dice
    assert left_out.mass == fab.preview({"dice": ["d6"]}).dice[0].mass
    assert "X" in [outcome.label for outcome in kept.outcomes]


def test_only_follows_a_die_on_every_route(job_of):
    job = job_of('dice = ["d6", "d00"]\nonly = "D6, d%"\n[routes.mill]\nonly = ["d6"]\n')
    document = edit(job, "rename", die="d6", name="lucky")
    assert (document["only"], document["routes"]) == (["lucky", "d%"], {"mill": {"only": ["lucky"]}})
    document = edit(job, "remove", die="d6")
    assert document["only"] == ["d%"] and not problems(job)
    edit(job, changes={"route": "mill"})
    (problem,) = problems(job)
    assert "no die is called 'lucky'" in problem.message and problem.remedies


def test_a_die_keeps_its_id_and_its_name_whatever_happens_to_the_others(job_of):
    job = job_of('dice = ["d6", "d6", "d6"]')
    edit(job, "rename", die="d6", name="red")
    edit(job, "remove", die="d6-2")
    edit(job, "remove", die="d6-2")  # the second half of a double click
    edit(job, "add", dice=[{"die": "d6"}])
    red, third, new = design(job).dice
    assert [(die.id, die.name) for die in (red, third)] == [("d6", "red"), ("d6-3", "d6-3")]
    assert new.id not in ("d6", "d6-3")
    text = job.text
    job.edit("dice = [")
    job.edit(text)
    assert list(job.dice) == [red.id, third.id, new.id]


def test_a_die_that_is_left_out_stops_no_other():
    job = {"dice": ["d8", {"die": "d6", "pips": True, "braille": True}]}
    assert [die.name for die in fab.preview(job, only="d8").dice] == ["d8"]
    with pytest.raises(fab.InputError, match="d6"):
        fab.preview(job)


def test_a_report_names_files_from_elsewhere_without_their_folders_and_apart(tmp_path):
    faces = {
        "1": {"art": "../sam/star.svg"},
        "2": {"art": "../ann/star.svg"},
        "3": {"art": "art/../logo.svg"},
    }
    job = Job({"version": 2, "dice": [{"die": "d6", "face": faces}]}, file=tmp_path / "dice/job.toml")
    shown = resolve(job).as_standalone_job().document["dice"][0]["face"]
    assert [each["art"] for each in shown.values()] == ["star.svg", "star-2.svg", "logo.svg"]
