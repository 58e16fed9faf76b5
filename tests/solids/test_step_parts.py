"""The names, colours and inlay in a STEP file, as cadquery and Open CASCADE's own reader find them."""

import cadquery as cq
import pytest
import trimesh
from OCP.Quantity import Quantity_Color, Quantity_TOC_sRGB
from OCP.STEPCAFControl import STEPCAFControl_Reader
from OCP.TCollection import TCollection_ExtendedString
from OCP.TDF import TDF_LabelSequence
from OCP.TDocStd import TDocStd_Document
from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_ColorTool, XCAFDoc_DocumentTool

import fab

COLOURS = {"colour": "#b8232f", "ink": "#d9b04a"}


def as_hex(parts):
    return "#" + bytes(round(255 * part) for part in parts[:3]).hex()


@pytest.mark.parametrize(
    ("die", "options"),
    [
        ("d8", {}),
        ("d6", {"pips": True, "sanding": 0.2}),
        ("d6", {"draft": 10}),
        ("d4", {"emboss": True}),
    ],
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
    reader, document = STEPCAFControl_Reader(), TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    reader.ReadFile(str(built.files["step"][0]))
    reader.Transfer(document)
    shapes, roots, faces = (
        XCAFDoc_DocumentTool.ShapeTool_s(document.Main()),
        *(TDF_LabelSequence() for _ in "ab"),
    )
    shapes.GetFreeShapes(roots)
    (root,) = roots
    shapes.GetSubShapes_s(root, faces)

    def colour(label):
        XCAFDoc_ColorTool.GetColor_s(label, XCAFDoc_ColorSurf, found := Quantity_Color())
        return as_hex(found.Values(Quantity_TOC_sRGB))

    assert colour(root) == COLOURS["colour"] and set(map(colour, faces)) == {COLOURS["ink"]}
    solid, inked = (
        cq.Shape.cast(shapes.GetShape_s(root)),
        [cq.Shape.cast(shapes.GetShape_s(f)) for f in faces],
    )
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
