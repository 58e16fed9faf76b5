"""The view shows the very die that is exported."""

import msgspec
import numpy as np
import pytest
import shapely
import trimesh
from studio_answers import with_meshes

from fab._build.numbering import layout_of
from fab._build.stages import build_geometry, design_die
from fab._job.job import Job
from fab._job.resolving import resolve
from fab._report.cutaway import cutaway
from fab._report.paint import Coat, paint, with_dark_hollow
from fab._report.view import DieView
from fab._studio.messages import shown_finding
from fab._studio.wire.common import encode
from fab._studio.wire.previews import Built
from fab._studio.worker import numbering
from fab._studio.worker.previews import odds, preview

DICE = [
    {"die": "d20", "edge": "round:0.6", "compensate": "centroid", "process": "fdm:0.4"},
    {"die": "d4", "clip": 1, "edge": "chamfer:0.4"},
    {"die": "d10", "sanding": 0.1, "bumpers": 0.3},
    {"die": "d4", "compensate": "centroid", "vary": "weight", "weight": 0.05, "layout": "ink"},
    {"die": "d20", "shape": "barrel", "edge": "round:0.4"},
    {"die": "d6", "pips": True},
    {"die": "d6", "fins": True, "shrinkage": "2%"},
]


def die_of(entries):
    return resolve(Job({"dice": [entries]})).dice[0]


@pytest.mark.parametrize("entries", DICE, ids=str)
def test_a_preview_has_the_mesh_the_figures_and_the_findings_of_a_build(entries):
    built, content = build_geometry(die_of(entries)), preview(die_of(entries)).content
    shown = msgspec.convert(with_meshes(content)[0], Built).preview
    assert encode(shown.odds) == encode(odds(built.report.bias))
    assert shown.figures.grams == built.report.mass.mass_g
    assert shown.findings == [shown_finding(finding) for finding in built.report.findings]
    assert np.asarray(built.solid.mesh.vertices, "<f4").tobytes() in content


@pytest.mark.parametrize("die", ["d4", "d6", "d10"])
def test_a_cut_away_passes_through_the_wall_and_both_drains(die):
    cut = cutaway(design_die(die_of({"die": die, "size": 30, "hollow": 2})).die)
    section = shapely.union_all(
        shapely.polygons(cut.mesh.vertices[cut.mesh.triangles[cut.paint.coats == Coat.CUT], :2])
    )
    assert len(shapely.get_parts(section)) == len(cut.drains) == len(cut.plugs) == 2
    assert shapely.contains_xy(section, *cut.wall[:2])
    assert not any(shapely.contains_xy(section, x, y) for x, y, _ in cut.drains)


def test_a_drafted_hollow_die_is_inked_in_its_labels_and_dark_only_inside():
    built = build_geometry(die_of({"die": "d6", "size": 20, "hollow": 2, "draft": 5}))
    view = DieView("", built.solid.mesh, built.design.die, surfaces=built.solid.surfaces)
    coats = with_dark_hollow(view, paint(view)).coats
    areas = trimesh.Trimesh(*view.mesh, process=False).area_faces
    labels = sum(face.artwork.area for face in view.die.faces)
    holes, bores = 2 * np.pi, 2 * 2 * np.pi * 2
    assert areas[coats == Coat.HOLLOW].sum() == pytest.approx(6 * 16**2 - holes, rel=1e-3)
    assert areas[coats == Coat.BODY].sum() == pytest.approx(6 * 20**2 - labels - holes + bores, rel=1e-3)


def test_the_least_lopsided_numbering_is_compared_in_the_jobs_own_font(tmp_path, monkeypatch):
    monkeypatch.setattr(numbering, "evenness", lambda graph, values: values)
    plain, own = (die_of({"die": "d8", "layout": "ink", "font": font}) for font in ("Barlow", "Lobster"))
    compared = numbering.compare_layouts(tmp_path, own, numbering.Compare("d8"))
    (row,) = (row for row in compared.numberings if row.preset == "ink")
    assert row.evenness == layout_of(own).values != layout_of(plain).values


@pytest.mark.long
@pytest.mark.parametrize(
    ("option", "entries"),
    [
        ("blank_gap", {"route": "casting", "format": "blank", "size": 12, "blank_gap": 5}),
        ("rough", {"rough": "endmill:2"}),
        ("blank_size", {"blank_size": 30}),
        ("stepover", {"tool": "endmill:0.4", "stepover": 2}),
        ("max_tilt", {"program": "indexed", "max_tilt": 30}),
    ],
)
def test_a_preview_refuses_the_files_that_an_export_would(option, entries):
    die = resolve(Job({"route": "mill", "dice": ["d20"], **entries})).dice[0]
    about, _ = with_meshes(preview(die).content)
    assert about["preview"] is None and [note["option"] for note in about["problems"]] == [option]
