"""Edits change what they are meant to, and the author's comments and spellings stay."""

import copy
import difflib
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fab._base.errors import InputError
from fab._commands.init import commented_job_text
from fab._job.job import Job
from fab._job.job_changes import with_face_edit, with_face_moved, without_face
from fab._job.job_editor import with_die, with_settings, without_die
from fab._job.job_writer import job_text
from fab._job.named_files import keep_paths
from fab._job.resolving import resolve
from fab._job.sources import job_of_file

ROOT = Path(__file__).parents[2]
FILES = [*sorted((ROOT / "examples").glob("*.toml")), ROOT / "tests/fixtures/job-v1.toml"]
COMMENTED = """\
# My set
Color = "red"  # as in the shop

# the small one
[[dice]]
die = "d10"
Text-Height = 4  # just right

[dice.face.0]  # the ten
label = "X"

# the big one
[[dice]]
die = "d20"
face.20.scale = 0.9

# the last one
[[dice]]
die = "d6"
"""
TEXTS = [
    *(path.read_text(encoding="utf-8") for path in FILES),
    COMMENTED,
    commented_job_text("dice.toml"),
    "size = 20",
    'dice = "d6, d8"\nsize = 20',
    'dice = [{die = "d6", face = {1 = {turn = 5}}}, "d8"]',
    '[[dice]]\ndie = "d6"\nface = {1 = {turn = 5}}',
]


def changed_lines(before, after):
    return [
        line
        for line in difflib.ndiff(before.text.splitlines(), after.text.splitlines())
        if line[0] in "+-" and line[1:].strip()
    ]


def test_an_edit_changes_one_line_and_keeps_its_spelling_and_comment():
    job = Job.of_text(COMMENTED)
    assert changed_lines(job, with_settings(job, {"colour": "blue"})) == [
        '- Color = "red"  # as in the shop',
        '+ Color = "blue"  # as in the shop',
    ]
    assert (
        changed_lines(job, with_settings(job, {"text_height": 3}, 0))[1] == "+ Text-Height = 3  # just right"
    )
    assert changed_lines(job, with_face_edit(job, {"10": {"turn": 5}}, 0)) == ["+ turn = 5"]
    assert job.text == COMMENTED


def test_a_dies_comment_stays_with_it():
    job = Job.of_text(COMMENTED)
    assert "big one" not in without_die(job, 1).text
    for edited in (
        without_die(job, 1),
        with_die(job, {"die": "d8"}, 2),
        with_settings(job, {"size": 30, "face": {"1": {"turn": 5}}}, 1),
        with_settings(job, {"face": {"0": {"label": None}}}, 0),
    ):
        assert '# the last one\n[[dice]]\ndie = "d6"' in edited.text
    for edited in (
        without_die(job, 0),
        with_settings(job, {"face": {"0": {"label": None}}}, 0),
        with_settings(job, {"size": 9}, 0),
    ):
        assert '# the big one\n[[dice]]\ndie = "d20"' in edited.text
    assert '# the small one\n[[dice]]\ndie = "d10"' in with_settings(job, {"size": 20}).text


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_a_mapping_is_written_as_a_job_that_means_the_same(path):
    job = job_of_file(path)
    assert Job.of_text(job_text(Job(job.document))).document == job.document


def meaning(job):
    return [
        {
            "die": die.die,
            "entries": {**die.set_aside, **die.entries},  # a job keeps what its route cannot use
            "faces": {value: dict(die.face_entries[typed]) for value, typed in die.face_keys.items()},
        }
        for die in resolve(job).dice
    ]


EDITS = st.tuples(
    st.sampled_from(["set", "die", "face", "add", "remove"]),
    st.integers(0, 99),
    st.sampled_from([None, 1.5, 2.0]),
)


@pytest.mark.long
@settings(derandomize=True, deadline=None, database=None, max_examples=250)
@given(st.sampled_from(TEXTS), st.lists(EDITS, min_size=1, max_size=6))
def test_any_edits_give_the_job_that_they_describe(text, edits):
    job = Job.of_text(text)
    for kind, number, value in edits:
        expected = copy.deepcopy(meaning(job))
        place = number % len(expected)
        if kind == "add":
            job = with_die(job, {"die": "d8", "face": {"1": {"turn": 9}}}, number % (len(expected) + 1))
            found = meaning(job)
            assert found.pop(number % len(found))["faces"] == {1: {"turn": 9}} and found == expected
            continue
        if kind == "remove" and len(expected) > 1:
            job = without_die(job, place)
            del expected[place]
        elif kind == "face":
            face = resolve(job).dice[place].kind.values[0]
            job = with_face_edit(job, {str(face): {"turn": value}}, place)
            faces = expected[place]["faces"]
            faces[face] = {
                key: own for key, own in (faces.get(face, {}) | {"turn": value}).items() if own is not None
            }
            expected[place]["faces"] = {face: own for face, own in faces.items() if own}
        elif kind != "remove":
            key, dice = ("margin", expected) if kind == "set" else ("fin_body", [expected[place]])
            job = with_settings(job, {key: value}, None if kind == "set" else place)
            for die in dice:
                die["entries"] = {
                    name: own for name, own in (die["entries"] | {key: value}).items() if own is not None
                }
        assert meaning(job) == expected
    if "remove" not in [kind for kind, _, _ in edits]:
        assert [line for line in job.text.splitlines() if line.startswith("#")] == [
            line for line in text.splitlines() if line.startswith("#")
        ]


ROUTE_FACES = [
    '[routes.mill.face.6]\nlabel = "SIX"\n\n[[dice]]\ndie = "d6"\n\n[routes.mill.face.1]\nlabel = "ONE"\n',
    'dice = ["d6"]\nroutes.mill.face.6.label = "SIX"\nroutes.mill.face.1.label = "ONE"\n',
    'dice = ["d6"]\n[routes.mill]\nface.6.label = "SIX"\nface.1.label = "ONE"\n',
    'dice = ["d6"]\n[routes.mill]\nface = {6 = {label = "SIX"}, 1 = {label = "ONE"}}\n',
    'dice = ["d6"]\n[routes.mill.face]\n6.label = "SIX"\n1 = {label = "ONE"}\n',
    'dice = ["d6"]\nroutes = {mill = {face = {6 = {label = "SIX"}, 1 = {label = "ONE"}}}}\n',
]


@pytest.mark.parametrize("text", ROUTE_FACES)
def test_an_edit_keeps_each_face_of_a_route_however_it_is_written(text):
    job = Job.of_text(f'version = 2\nroute = "mill"\n{text}')
    six, one = {"label": "SIX"}, {"label": "ONE"}
    for edited, faces in (
        (with_settings(job, {"colour": "red"}), {"6": six, "1": one}),
        (with_face_edit(job, {"1": {"label": "I"}}), {"6": six, "1": {"label": "I"}}),
        (with_face_moved(job, "1", "2", None, keep_paths), {"6": six, "2": one}),
        (without_face(job, "1"), {"6": six}),
    ):
        assert tomllib.loads(edited.text)["routes"] == {"mill": {"face": faces}}
    assert not without_face(without_face(job, "1"), "6").route_table("mill")


def test_an_edit_to_a_routes_face_changes_one_line():
    job = Job.of_text(f'version = 2\nroute = "mill"\n{ROUTE_FACES[0]}'.replace('"ONE"', '"ONE"  # the ace'))
    job = with_settings(job, {"size": 18})
    assert changed_lines(job, with_face_edit(job, {"6": {"label": "VI"}})) == [
        '- label = "SIX"',
        '+ label = "VI"',
    ]
    assert "# the ace" in job.text


def test_comments_in_a_list_of_dice_stay_with_their_dice():
    listed = 'dice = [\n  "d6",  # loaded\n  # for Bob\n  {die = "d8", colour = "#ff0000"},\n]  # so far\n'
    text = with_settings(Job.of_text(listed), {"size": 20}, 0).text
    assert '# so far\n# loaded\n[[dice]]\ndie = "d6"' in text and '# for Bob\n[[dice]]\ndie = "d8"' in text
    assert text.count("#ff0000") == 1


def test_a_face_is_moved_in_the_design_and_on_each_route_and_replaces_nothing():
    faces = {"face": {"8": {"depth": 1.2}, "1": {"depth": 1}}}
    routes = {"mill": {"face": {"8": {"depth": 0.2}}}, "laser": {"face": {"8": {"label": "C"}}}}
    job = Job.of_text(
        job_text(Job({"version": 2, "route": "mill", "dice": [{"die": "d8", **faces, "routes": routes}]}))
    )
    assert tomllib.loads(with_face_moved(job, "8", "6", 0, keep_paths).text) == tomllib.loads(
        job.text.replace("face.8", "face.6")
    )
    with pytest.raises(InputError, match="Face 1 has its own --depth"):
        with_face_moved(job, "8", "1", 0, keep_paths)


def test_a_rank_is_found_however_it_is_spelt():
    job = Job.of_text('version = 2\ndice = ["d6"]\n[face.Highest]\nlabel = "X"\n')
    assert "face" not in without_face(job, "highest").table()
