"""dicefab among other Python libraries: solids out and in, results as options, notebooks and help."""

import base64
import inspect
import io
import json
import os
import pickle
import pydoc
import subprocess
import sys
from pathlib import Path

import cadquery as cq
import lxml.html
import numpy as np
import pytest
import stl
import trimesh
from PIL import Image

import fab
from fab._job.options import OPTIONS

ROOT = Path(__file__).parents[2]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def as_stl_mesh(mesh):
    records = np.zeros(len(mesh.faces), stl.Mesh.dtype)
    records["vectors"] = mesh.triangles
    return stl.Mesh(records)


def test_a_built_die_gives_the_solids_of_its_files():
    (die,) = fab.build("d6", route="resin", format="stl,step", shrinkage=2).dice
    mesh, solid = pickle.loads(pickle.dumps(die)).to_trimesh(), die.to_cadquery().val()
    saved, read = trimesh.load(die.files["stl"][0]), cq.importers.importStep(str(die.files["step"][0])).val()
    assert mesh.is_volume and mesh.volume == pytest.approx(saved.volume)
    assert mesh.bounds == pytest.approx(saved.bounds, abs=1e-5)
    assert solid.Volume() == pytest.approx(read.Volume(), rel=1e-6)
    assert solid.Center().toTuple() == pytest.approx(read.Center().toTuple(), abs=1e-5)


def test_an_altered_solid_is_checked_and_thrown_without_a_file(tmp_path):
    (die,) = fab.preview("d6").dice
    drilled = die.to_cadquery().cut(cq.Workplane("XY").center(5.5, 5.5).circle(1.5).extrude(10))
    points, triangles = drilled.val().copy().tessellate(0.002, 0.1)
    mesh = trimesh.Trimesh([point.toTuple() for point in points], triangles)
    centre = np.array(drilled.val().Center().toTuple()) * 1000
    for model in (drilled, drilled.val(), cq.Assembly(drilled), mesh, trimesh.Scene(mesh), as_stl_mesh(mesh)):
        assert fab.check(model).dice[0].mass.centroid_um == pytest.approx(centre, abs=1)
        assert len(fab.simulate(model, throws=50).values) == 6
    assert list(tmp_path.iterdir()) == []


@pytest.mark.long
def test_a_solid_in_memory_is_the_shape_that_its_file_is():
    box = trimesh.creation.box([16, 16, 17])
    box.export("box.stl")
    (of_file,) = fab.preview("d6", shape="box.stl").dice
    for model in (box, as_stl_mesh(box), cq.Workplane().box(16, 16, 17)):
        assert fab.preview("d6", shape=model).dice[0].mass == of_file.mass
    built = fab.build("d6", shape=box, format="step,html").dice[0]
    assert built.mass == of_file.mass and fab.show_layouts("d6", shape=box)[0].outcomes[0].top == (0, 0, 1)


def test_what_our_functions_return_is_taken_as_an_option():
    solved = fab.solve_layout("d8", opposite="close")
    values = [outcome.value for outcome in solved.outcomes]
    shown = fab.show_layouts("d8", [values, solved, "classic"])
    for layout in (
        solved,
        values,
        iter(values),
        np.array(values, dtype=int),
        ",".join(map(str, values)),
        shown[0],
        shown[1],
    ):
        assert [each.value for each in fab.preview("d8", layout=layout).dice[0].outcomes] == values
    assert [each.layout for each in shown] == ["own-1", "own-2", "classic"]
    (font,), (shape,) = (
        fab.list_fonts("Lobster"),
        (each for each in fab.list_shapes() if each.name == "shard"),
    )
    preset = next(each for each in fab.list_layouts() if each.name == "spindown")
    by_entry = fab.preview("d4", font=font, shape=shape, layout=preset)
    assert by_entry == fab.preview("d4", font="Lobster", shape="shard", layout="spindown")
    with pytest.raises(fab.InputError, match="it numbers the shape dodecahedron"):
        fab.preview("d12", shape="rhombic-dodecahedron", layout=fab.show_layouts("d12"))


def test_a_list_of_values_is_a_layout_in_a_job_and_in_its_report(cli, tmp_path):
    (tmp_path / "job.toml").write_text(
        'version = 2\ndice = ["d6"]\nlayout = [1, 2, 3, 4, 5, 6]\nformat = "html"'
    )
    assert [each["value"] for each in cli("build", "job.toml", "--json").json["dice"][0]["outcomes"]] == [
        1,
        2,
        3,
        4,
        5,
        6,
    ]
    assert "layout = [1, 2, 3, 4, 5, 6]" in (tmp_path / "out/report.html").read_text()
    assert cli("layout", "show", "d6", "--layout", "1,2,3,4,5,6", "--json").json["outcomes"][1]["value"] == 2


def test_preview_takes_what_build_takes(tmp_path):
    assert [die.name for die in fab.preview("d6", "d20", out="dice").dice] == ["d6", "d20"]
    assert len(fab.preview().dice) == 7 and fab.preview(job="d4").dice[0].name == "d4"
    assert list(tmp_path.iterdir()) == []


def test_each_result_is_a_picture_and_a_table_in_a_notebook_and_plain_json(cli, tmp_path):
    (tmp_path / "rolls.txt").write_text("1 2 3 4 5 6 " * 20)
    previewed = fab.preview({"dice": [{"die": "d6", "name": "a&b"}]})
    results = [
        *(previewed, previewed.dice[0], fab.build("d4"), fab.check(previewed.dice[0].to_trimesh())),
        *(fab.show_layouts("d6"), fab.solve_layout("d4"), fab.simulate("d6", throws=100)),
        *(fab.rolls("rolls.txt"), fab.measure("d6", {1: 16, 2: 16.2, 3: 16}), fab.sicherman("2d4")),
    ]
    for result in results:
        page = lxml.html.fromstring(result._repr_html_())
        assert page.xpath("//tbody/tr") and page.xpath("//img | //svg//rect")
        for source in page.xpath("//img/@src"):
            assert np.ptp(Image.open(io.BytesIO(base64.b64decode(source.partition(",")[2])))) > 100
        assert json.loads(json.dumps(result.to_json())) == fab.to_json(result)
    assert "a&amp;b" in previewed._repr_html_()
    assert fab.build("d4").to_json() == cli("build", "d4", "--json").json


def test_help_and_completion_have_every_option():
    for function in (fab.build, fab.preview):
        text, parameters = pydoc.render_doc(function), inspect.signature(function).parameters
        for key, option in OPTIONS.items():
            assert "set" not in option.scopes or (key in parameters and option.help[1:] in text)
    assert set(inspect.signature(fab.build).parameters) - {"dice", "out"} == set(
        fab.BuildOptions.__annotations__
    )
    for name in ("Build", "Preview", "ScoredLayout"):
        assert not getattr(fab, name).__doc__.startswith(f"{name}(")


@pytest.mark.parametrize(
    ("function", "given"),
    [
        (fab.build, ["d4"]),
        (fab.preview, ["d4"]),
        (fab.check, [trimesh.creation.box([16, 16, 16])]),
        (fab.simulate, ["d4"]),
        (fab.measure, ["d6", {1: 16, 2: 16, 3: 16}]),
        (fab.rolls, ["rolls.txt"]),
        (fab.show_layouts, ["d4", "balanced"]),
        (fab.solve_layout, ["d4"]),
        (fab.sicherman, ["2d4"]),
        (fab.init_job, ["job.toml"]),
        (fab.list_fonts, [""]),
    ],
)
def test_a_wrong_type_gets_an_input_error(tmp_path, function, given):
    (tmp_path / "rolls.txt").write_text("1 2 3 4 5 6")
    keywords = [
        key for key, each in inspect.signature(function).parameters.items() if each.kind == each.KEYWORD_ONLY
    ]
    for wrong in (object(), [object()], b"d6", np.zeros((2, 2))):
        for place in range(len(given)):
            with pytest.raises(fab.InputError):
                function(*given[:place], wrong, *given[place + 1 :])
        for key in keywords:
            with pytest.raises(fab.InputError):
                function(*given, **{key: wrong})


@pytest.mark.long
def test_the_example_sweeps_plots_drills_and_checks(tmp_path):
    environment = os.environ | {"MPLBACKEND": "agg", "MPLCONFIGDIR": str(tmp_path / "settings")}
    run = subprocess.run(
        [sys.executable, ROOT / "examples/sweep.py"], env=environment, capture_output=True, text=True
    )
    rows = [line.replace("%", "").split()[-3:] for line in run.stdout.splitlines()[2:5]]
    assert (np.diff(np.array(rows, dtype=float)) > 0).all(), run.stderr
    assert "out: pass" in run.stdout and "other marks or holes" in run.stdout
    assert Image.open(tmp_path / "sweep.png").size > (300, 300)
