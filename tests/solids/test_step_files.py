"""Our STEP files, as other programs find them."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import outside
import pytest
from sweeps import one_in

import fab

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


@pytest.fixture(autouse=True)
def cq():
    try:
        import cadquery
    except ImportError:
        outside.missing("cadquery")
    return cadquery


def built(die, **options):
    (report,) = fab.build({"dice": [die], "format": ["step"], **options}).dice
    return report, report.files["step"][0]


def product_names(text):
    return re.findall(r"= PRODUCT\(\s*'((?:[^']|'')*)'", text)


def assert_as_reported(solid, report):
    assert solid.isValid() and solid.Volume() == pytest.approx(report.mass.volume_mm3, rel=1e-4)
    assert np.array(solid.Center().toTuple()) * 1000 == pytest.approx(report.mass.centroid_um, abs=0.2)


@pytest.mark.parametrize(
    ("name", "spelt"),
    [
        ("Кость 6", "\\X2\\041A043E04410442044C\\X0\\ 6"),
        ("火", "\\X2\\706B\\X0\\"),
        ("𠮷", "\\X4\\00020BB7\\X0\\"),
        ("Ann's", "Ann''s"),
    ],
)
def test_a_name_is_written_in_the_standards_escapes(name, spelt):
    _, path = built({"die": "d6", "name": name}, labels=[""])
    assert product_names(path.read_text(encoding="ascii")) == [spelt]
    if name == "Кость 6":
        assert fab.check(path).dice[0].name == name


def test_each_soft_jaw_has_a_name(cli):
    assert cli("build", "d6", "--format", "step,svg").status == 0
    (path,) = Path("out").rglob("*jaws*.step")
    assert product_names(path.read_text()) == ["soft jaws", "front jaw", "back jaw"]


@pytest.mark.parametrize(
    ("die", "options"),
    one_in(
        3,
        [
            ("d6", {"pips": True, "edge": "round:1"}),
            ("d6", {"pips": True, "pip_size": 1.6, "depth": 1.4}),
            ("d12", {"braille": True}),
        ],
    ),
)
def test_pips_and_dots_mesh_closed_in_a_slicer(cq, die, options):
    report, path = built(die, **options)
    assert_as_reported(cq.importers.importStep(str(path)).val(), report)
    if not shutil.which("prusa-slicer"):
        outside.missing("prusa-slicer")
    told = subprocess.run(["prusa-slicer", "--info", path], capture_output=True, text=True, check=True).stdout
    assert "manifold = yes" in told and "open_edges" not in told


@pytest.mark.long
@pytest.mark.parametrize("options", [{"draft": 5}, {"draft": 3, "sanding": 0.1, "font": "Cinzel Bold"}])
def test_leaning_walls_have_no_sliver_edges(cq, options):
    report, path = built("d6", **options)
    solid = cq.importers.importStep(str(path)).val()
    assert min(edge.Length() for edge in solid.Edges()) > 0.01
    assert solid.isValid()
    if "sanding" not in options:
        assert_as_reported(solid, report)


@pytest.mark.long
def test_one_folded_facet_does_not_make_a_whole_milled_die_keep_its_shortest_edges(tmp_path):
    (die,) = fab.build("d20", tool="vbit:60:0.1", depth=0.3, format="step", out=tmp_path).dice
    assert die.files["step"][0].stat().st_size < 25e6  # with all of them, it is 33 MB
