"""The names, colours and inlay in a STEP file, as cadquery and Open CASCADE's own reader find them."""

import cadquery as cq
import pytest
import trimesh
from reloading import as_hex, coloured_step
from sweeps import one_in

import fab

COLOURS = {"colour": "#b8232f", "ink": "#d9b04a"}


@pytest.mark.parametrize(
    ("die", "options"),
    one_in(
        2,
        [
            ("d8", {}),
            ("d6", {"pips": True, "sanding": 0.2}),
            ("d6", {"draft": 10}),
            ("d4", {"emboss": True}),
        ],
    ),
)
def test_a_fill_is_a_named_and_coloured_part_as_large_as_the_3mfs(tmp_path, die, options):
    job = {"dice": [{"die": die, "name": "Würfel"}]}
    (built,) = fab.build(job, out=tmp_path, format="step,3mf", fill="epoxy", **COLOURS, **options).dice
    whole = cq.Assembly.importStep(str(built.files["step"][0]))
    body, fill = whole.children
    assert [body.name, fill.name] == ["Würfel", "Würfel labels" if "emboss" in options else "Würfel inlay"]
    assert as_hex(body.color.toTuple()) == COLOURS["colour"]
    assert [as_hex(each.toTuple()) for each in fill._subshape_colors.values()] == [COLOURS["ink"]] * len(
        fill.obj.Solids()
    )
    assert body.obj.isValid() and all(solid.isValid() and solid.Volume() > 0 for solid in fill.obj.Solids())
    printed = min(mesh.volume for mesh in trimesh.load(built.files["cura_3mf"][0]).geometry.values())
    assert fill.obj.Volume() == pytest.approx(printed, rel=0.01)
    if "sanding" not in options:
        assert body.obj.Volume() + fill.obj.Volume() == pytest.approx(built.mass.volume_mm3, rel=1e-4)


def test_without_a_fill_it_is_one_solid_whose_pockets_have_the_ink(tmp_path):
    (built,) = fab.build("d6", out=tmp_path, format="step", **COLOURS).dice
    solid, colour, by_colour = coloured_step(built.files["step"][0])
    assert colour == COLOURS["colour"] and by_colour.keys() == {COLOURS["ink"]}
    inked = by_colour[COLOURS["ink"]]
    is_sunk = [max(map(abs, face.Center().toTuple())) < 7.9 for face in solid.Faces()]
    assert len(inked) == sum(is_sunk) and all(max(map(abs, f.Center().toTuple())) < 7.9 for f in inked)


@pytest.mark.long
@pytest.mark.workers
def test_check_reads_the_inlay_back_and_each_run_gives_the_same_bytes(tmp_path):
    options = {"format": "step", "fill": "brass", "compensate": "none"}
    (alone,) = fab.build("d6", out=tmp_path / "a", **options).dice
    among = fab.build("d4", "d8", "d6", out=tmp_path / "b", **options).dice[2]
    assert alone.files["step"][0].read_bytes() == among.files["step"][0].read_bytes()
    (checked,) = fab.check(alone.files["step"][0], fill="brass").dice
    assert checked.name == "d6"
    assert checked.mass.centroid_um == pytest.approx(alone.mass.centroid_um, abs=1)
