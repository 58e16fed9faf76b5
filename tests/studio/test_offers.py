"""What the page is offered can be made."""

from fractions import Fraction
from itertools import permutations

import pytest
import trimesh
from studio_answers import built, ended, finished, preview_of, with_meshes

import fab
from fab._job.options import OPTIONS
from fab._numbering.die_kind import die_kind
from fab._numbering.layout_lookup import find_layout
from fab._numbering.scores import score_family
from fab._studio import catalogue
from fab._studio.job_files import jobs_in
from fab._studio.worker.evenness import evenness


def test_every_option_reaches_the_page():
    assert catalogue.catalogue().options.keys() == OPTIONS.keys()


def test_the_gallery_has_every_shape_and_one_usual_for_each_die():
    offers = catalogue.shapes()
    assert {offer.shape.split(":")[0] for offer in offers} == {entry.name for entry in fab.list_shapes()}
    for offer in offers:
        assert die_kind(offer.die, None if offer.is_usual else offer.shape).shape.name == offer.shape
        assert offer.sketch


@pytest.mark.long
def test_every_example_opens_and_shows_its_first_die(studio):
    for name in catalogue.examples():
        state = studio.act("example", name=name).json()["design"]
        assert not state["problems"] and not [die for die in state["dice"] if die["problems"]], name
        assert len(built(studio, state["dice"][0]["id"])[1][0][1]) > 12


@pytest.mark.long
def test_a_proportion_that_leaves_stray_faces_marks_them_and_its_remedy_ends_that(studio):
    def strays():
        return sum(face["isStray"] for face in preview_of(studio, "d4")["scene"]["faces"])

    studio.edit("add", dice=[{"die": "d4", "shape": "crystal"}])
    assert {"body", "cap"} <= {own["key"] for own in preview_of(studio, "d4")["figures"]["proportions"]}
    assert strays() == 0
    studio.edit(die="d4", changes={"proportions": {"cap": 1}})
    assert strays() == 8
    (finding,) = (each for each in preview_of(studio, "d4")["findings"] if each["code"] == "stray-rests")
    studio.edit("remedy", dice=["d4"], changes=finding["remedies"][0]["changes"])
    assert strays() == 0


@pytest.mark.long
def test_a_solved_numbering_goes_onto_a_reshaped_die(studio):
    studio.edit("add", dice=[{"die": "d8", "shape": "crystal", "proportions": {"body": 20}}])
    rules = {"minGap": "2"}
    _, found = finished(studio, task="solve", die="d8", rules=rules)
    studio.edit("number", die="d8", faces=found["faces"])
    assert [outcome["key"] for outcome in preview_of(studio, "d8")["scene"]["outcomes"]] == found["faces"]


def test_a_face_table_of_the_set_reaches_the_page_and_the_preview(studio):
    before = studio.edit("text", text='dice = ["d6"]\n').json()["design"]["dice"][0]["key"]
    text = '[face.highest]\nturn = 30\n[[dice]]\ndie = "d6"\n'
    assert studio.edit("text", text=text).json()["design"]["dice"][0]["key"] != before
    (die,) = studio.edit(die="d6", faces=["6"], changes={"scale": 0.8}).json()["design"]["dice"]
    assert die["faces"]["own"] == {"6": {"scale": 0.8}}
    assert die["faces"]["shared"] == {"6": [{"scope": "set", "name": "highest", "settings": {"turn": 30}}]}
    assert preview_of(studio, "d6")["adjustments"]["6"] == {"offset": [0, 0], "turn": 30, "scale": 0.8}


@pytest.mark.long
def test_an_export_holds_only_the_dice_that_are_asked_for(studio):
    studio.edit("add", dice=[{"die": "d8"}])
    studio.edit(changes={"only": ["d8"]})
    files = finished(studio, task="export")[1]["files"]
    assert [name for name in files if name.endswith(".stl")] == ["d8.stl"]


@pytest.mark.long
def test_a_mould_holds_only_the_dice_to_export_and_names_those_that_cannot_be_made(studio):
    assert "has no mould" in studio.http.get("/api/moulds").json()["error"]
    dice = '"d6", "d8", {die = "d12", size = 250}'
    studio.edit("text", text=f'mould = "slab"\nonly = ["d8", "d12"]\ndice = [{dice}]\n')
    made = with_meshes(studio.http.get("/api/moulds").content)[0]
    assert [[master["die"] for master in box["masters"]] for box in made["boxes"]] == [["d8"]]
    assert made["leftOut"] == ["d12"]


def test_only_jobs_are_offered_as_jobs(folder):
    for name, text in {
        "pyproject.toml": '[project]\nname = "x"\nversion = "1"\n[tool.ruff]\nline-length = 9\n',
        "ruff.toml": '[format]\nquote-style = "single"\n',
        "cube.toml": 'version = 1\ndie = "d6"\nshape = "cube"\nfaces = [1, 2, 3, 4, 5, 6]\n',
        "plain.toml": "size = 18\nColor = 'red'\n",
        "mistyped.toml": '[[dice]]\ndie = "d6\n',
    }.items():
        (folder / name).write_text(text)
    (folder / "notepad.toml").write_text('dice = ["d6"]\n', encoding="utf-16")
    assert jobs_in(folder) == ["job.toml", "mistyped.toml", "notepad.toml", "plain.toml"]


def test_a_text_file_is_offered_if_it_has_headings_for_dice(tmp_path):
    for name, text in {
        "numbered.csv": "Die,1,2,3,4,5,6\nattack,1,1,2,2,3,3\n",
        "sized.tsv": "Name\tSize\nd20\t25\n",
        "mistyped.csv": 'Die,Face 1,Face 2\ncoin,"heads,tails\n',
        "rolls.csv": "Roll,Note\n4,both sides are worn\n",
    }.items():
        (tmp_path / name).write_text(text)
    assert jobs_in(tmp_path) == ["mistyped.csv", "numbered.csv", "sized.tsv"]


def test_evenness_is_scaled_against_every_numbering_of_a_cube():
    graph = die_kind("d6").graph
    every = [
        score_family(graph, values, "vertices").deviation
        for values in permutations(map(Fraction, range(1, 7)))
    ]
    for values in (1, 2, 3, 4, 5, 6), (1, 6, 2, 5, 3, 4), (6, 1, 4, 2, 3, 5):
        miss = score_family(graph, placed := list(map(Fraction, values)), "vertices").deviation
        found = evenness(graph, placed)["vertices"]
        assert found.miss == miss and not found.is_best  # no cube has 10 or 11 at every corner
        assert found.score == pytest.approx(1 - miss / (sum(every) / len(every)), abs=0.03)


@pytest.mark.parametrize("die", ["d20", "d120"])
@pytest.mark.parametrize("step", [1, 10])
def test_balanced_corners_are_as_even_as_is_possible_whatever_the_step(die, step):
    kind = die_kind(die)
    values = [value * step for value in find_layout(kind).values]
    assert evenness(kind.graph, values)["vertices"].is_best
    values[0], values[1] = values[1], values[0]
    assert not evenness(kind.graph, values)["vertices"].is_best


@pytest.mark.long
def test_the_commands_give_the_page_what_they_give_python(studio, tmp_path):
    for asked in {"roll": "2d6", "sides": "4,9"}, {"target": "2:1,3:2,4:2,5:2,6:1"}:
        sets, wanted = finished(studio, task="sicherman", **asked)[1]["sets"], fab.sicherman(**asked)
        assert sets and [[tuple(die["values"]) for die in each] for each in sets] == list(
            map(list, wanted.solutions)
        )

    flaw = {"throws": 500, "surface": "felt", "seed": 3, "squash": "4", "shift": "0.3"}
    thrown, wanted = finished(studio, task="throw", die="d6", **flaw)[1], fab.simulate("d6", **flaw)
    assert [each["share"] for each in thrown["values"]] == [each.probability for each in wanted.values]

    trimesh.creation.box([16, 16, 15.8]).export(model := tmp_path / "squat.stl")
    task = studio.upload("check", model.name, model.read_bytes(), material="brass", hasPage=True).json()
    (die,), (wanted,) = ended(studio, task)["result"]["dice"], fab.check(model, material="brass").dice
    assert die["grams"] == wanted.mass.mass_g
    favoured = [
        face["at"]
        for face, each in zip(die["faces"], die["odds"]["values"], strict=True)
        if each["change"][0] > 0
    ]
    assert sorted(favoured) == [pytest.approx([0, 0, side * 7.9], abs=1e-3) for side in (-1, 1)]
    assert "<html" in studio.http.get("/api/task-file", params={"task": task}).text
    task = studio.upload("throw", model.name, model.read_bytes(), throws=300, surface="wood").json()
    shares = {each["label"]: each["share"] for each in ended(studio, task)["result"]["values"]}
    assert shares == dict(
        zip("ABCDEF", (each.probability for each in fab.simulate(model, throws=300).values), strict=True)
    )

    layout = studio.http.get("/api/numbering", params={"die": "d6", "suffix": ".toml"}).content
    state = studio.upload("job", "mine.toml", layout, die="d6").json()
    assert state["file"] == "job.toml" and state["design"]["dice"][0]["settings"] == {
        "layout": "layouts/mine.toml"
    }
