"""A new shape is one builder and one row. Everything else must follow.

The trial is no shape of the catalogue's: it is built by hand, and has no stored figures or layouts.
"""

import numpy as np
import pytest
import trimesh
from reloading import check_against_report, closed_body, ink, step_solid

import fab
from fab._base.arrays import unit
from fab._base.resources import cache_folder
from fab._shapes.catalog import CATALOG, CatalogRow, find_shape
from fab._shapes.polytope import from_planes
from fab._shapes.shape import SizeRule, read_on_top

BODY, CAP = 1.6, 0.7  # half the body's length, and a cap's height, in half widths


def trial_crystal(name, sides):
    axis = np.array([0.0, 1, 0])
    around = np.array([(0.0, 0, 1), (-1, 0, 0), (0, 0, -1), (1, 0, 0)])
    caps = unit(np.concatenate([CAP * around + axis, CAP * around - axis]))
    normals = np.concatenate([around, caps])
    solid = from_planes(normals, np.concatenate([np.ones(4), np.abs(caps @ axis) * (BODY + CAP)]))
    ups = unit(axis - normals * (normals @ axis)[:, None])
    return read_on_top(name, solid, ups, sides, SizeRule(2, usual=13), axis)


@pytest.fixture(autouse=True)
def _the_row(monkeypatch):
    monkeypatch.setitem(CATALOG, "trial-crystal", CatalogRow(trial_crystal, [4]))
    monkeypatch.setattr("fab._mass.bias.sensitivity._THROWS_ON_DEMAND", 400)


pytestmark = pytest.mark.xdist_group("crystal")  # it is rolled once, for its sensitivities
VOLUME = 13**2 * (20.8 + 2 * 4.55 / 3)


def build(tmp_path, **options):
    return fab.build("d4", shape="trial-crystal", out=tmp_path, **options)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"edge": "chamfer:0.5"},
        {"edge": "round:1"},
        {"emboss": True, "bumpers": 1},
        {"sanding": 0.2},
        {"fins": True},
        {"pips": True},
    ],
    ids=str,
)
def test_it_is_sound_and_agrees_with_its_mass_report(tmp_path, options):
    die = build(tmp_path, **options).dice[0]
    check_against_report(closed_body(die.files["stl"][0]), die, options)


def test_a_chamfer_takes_only_its_edges(tmp_path):
    sharp, chamfered = (
        build(tmp_path, labels="", edge=edge).dice[0].mass.volume_mm3 for edge in ("sharp", "chamfer:0.5")
    )
    long_edges = 4 * 20.8 * 0.5**2 / 2
    assert sharp == pytest.approx(VOLUME) and long_edges < sharp - chamfered < 4 * long_edges


def test_each_value_is_read_on_top_and_is_balanced(tmp_path):
    die = build(tmp_path, compensate="centroid", format="stl,step", edge="chamfer:0.5").dice[0]
    mesh = trimesh.load_mesh(die.files["stl"][0])
    assert np.linalg.norm(mesh.center_mass[::2]) < 2e-5 and die.bias.verdict == "pass"
    assert all(ink(mesh, outcome.top, outcome.text_up, 6.49).area > 5 for outcome in die.outcomes)
    assert step_solid(die.files["step"][0]).Volume() == pytest.approx(mesh.volume, rel=1e-4)


def test_it_has_a_report_drawings_and_layouts(tmp_path, cli):
    built = build(tmp_path, format="html,png,svg")
    assert (
        built.set_files["html"][0].read_text(encoding="utf-8").count('class="face"')
        == len(built.dice[0].files["svg"])
        == 4
    )
    shown = cli(
        "layout",
        "show",
        "d4",
        "--shape",
        "trial-crystal",
        "--layout",
        "balanced,zero-dipole",
        "-o",
        "net.svg",
        "--json",
    ).json
    assert sorted(map(sorted, shown["scores"]["opposite_pairs"])) == [[1, 4], [2, 3]]


def test_it_is_listed_and_rolled_with_nothing_stored(tmp_path):
    entry = next(entry for entry in fab.list_shapes() if entry.name == "trial-crystal")
    assert (entry.offers, entry.fair_by) == ((("d4", "trial-crystal"),), "symmetry")
    build(tmp_path)
    assert (cache_folder() / "sensitivities" / f"{find_shape('trial-crystal').fingerprint}.json").is_file()
