"""Nothing in a 3MF or a STEP file is left out, or counted, without a word."""

import zipfile
from pathlib import Path

import numpy as np
import outside
import pytest
import trimesh
from bias_models import to_trimesh
from manifold3d import Manifold
from slicer_files import mesh_xml
from sweeps import long

import fab

CUBE = Manifold.cube((16, 16, 16), True)
PIT = Manifold.cube((4, 4, 2), True).translate((0, 0, 7))
PITTED_UM = -7 * 32 / (4096 - 32) * 1000
LATTICE = 'xmlns:b="http://schemas.microsoft.com/3dmanufacturing/beamlattice/2017/02"'
PRODUCTION = 'xmlns:p="http://schemas.microsoft.com/3dmanufacturing/production/2015/06"'

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


def shells(*solids, inward=()):
    meshes = [to_trimesh(solid) for solid in (*solids, *inward)]
    for mesh in meshes[len(solids) :]:
        mesh.invert()
    return mesh_xml(trimesh.util.concatenate(meshes))


def model(resources, build='<item objectid="1"/>', attributes=""):
    return f"<model {attributes}><resources>{resources}</resources><build>{build}</build></model>"


def checked(text, other="", **options):
    with zipfile.ZipFile("die.3mf", "w") as archive:
        archive.writestr("3D/3dmodel.model", text)
        archive.writestr("3D/other.model", other)
    return fab.check("die.3mf", **options)


def said(result, code):
    return " ".join(finding.message for finding in result.findings if finding.code == code)


def box(side, z=0):
    return Manifold.cube((side,) * 3, True).translate((0, 0, z))


def test_an_extension_is_refused_if_required_and_named_if_not():
    beams = shells(CUBE).replace("</mesh>", '<b:beamlattice><b:beam v1="0" v2="1"/></b:beamlattice></mesh>')
    resources = f'<object id="1">{beams}</object>'
    with pytest.raises(fab.InputError, match="requires the 3MF extension 'beamlattice'"):
        checked(model(resources, attributes=f'{LATTICE} {PRODUCTION} requiredextensions="p b"'))
    assert "'beamlattice'" in said(checked(model(resources, attributes=LATTICE)), "unread")


def test_another_document_may_differ_in_its_unit_and_extensions():
    root = model(
        '<object id="1"><components><component objectid="7" p:path="/3D/other.model" '
        'transform="-1 0 0 0 1 0 0 0 1 3 0 0"/></components></object>',
        attributes=f'unit="centimeter" {PRODUCTION} requiredextensions="p"',
    )
    part = f'<object id="7">{shells(CUBE - PIT)}</object>'
    assert "different units" in said(checked(root, model(part, "", 'unit="millimeter"')), "units")
    (die,) = checked(root, model(part, "", 'unit="centimeter"')).dice
    assert (die.size_mm, die.centre_mm) == (160, pytest.approx((30, 0, 0)))
    assert die.mass.centroid_um[2] == pytest.approx(10 * PITTED_UM, abs=0.01) and not said(die, "inside-out")
    with pytest.raises(fab.InputError, match="beamlattice"):
        checked(root, model(part, "", f'{LATTICE} requiredextensions="b"'))


@pytest.mark.parametrize(
    ("outward", "inward", "volume"),
    [
        ([box(4, 3)], [], 4096),
        ([], [box(4, 3)], 4096 - 64),
        ([box(6, 3)], [box(4, 3)], 4096),
        ([box(2, 5)], [box(4, 3)], 4096 - 64 + 4),
        ([], [box(4, 7)], 4096 - 48),
        ([], [box(4, 3), box(4, 1)], 4096 - 96),
    ],
    ids=[
        "inner shell",
        "void",
        "void in two shells",
        "shell across a void",
        "void that pokes out",
        "two voids",
    ],
)
def test_shells_are_filled_by_the_positive_rule(outward, inward, volume):
    (die,) = checked(model(f'<object id="1">{shells(CUBE, *outward, inward=inward)}</object>')).dice
    assert die.mass.volume_mm3 == pytest.approx(volume)


@pytest.mark.parametrize(
    ("attribute", "item", "words"),
    [
        ('type="surface"', '<item objectid="2"/>', "1 surface"),
        ("", "", "1 unplaced object"),
        ("", '<item objectid="2" printable="0"/>', "1 unprintable object"),
    ],
)
def test_what_is_not_built_is_left_out_by_name(attribute, item, words):
    resources = (
        f'<object id="1">{shells(CUBE - PIT)}</object><object id="2" {attribute}>{shells(CUBE)}</object>'
    )
    result = checked(model(resources, f'<item objectid="1"/>{item}'))
    assert result.dice[0].mass.centroid_um[2] == pytest.approx(PITTED_UM, abs=0.01)
    assert words in said(result, "left-out")


def test_dice_keep_their_names_in_a_group_or_alone():
    resources = "".join(
        f'<object id="{number}" name="{name}">{shells(CUBE.translate((30 * number, 0, 0)))}</object>'
        for number, name in enumerate(["Кость&#155;6", "left", "right", ""], start=1)
    )
    resources += '<object id="9" name="pair"><components><component objectid="2"/><component objectid="3"/>'
    items = "".join(f'<item objectid="{number}"/>' for number in (1, 9, 4))
    result = checked(model(f"{resources}</components></object>", items))
    assert [die.name for die in result.dice] == ["Кость 6", "left", "right", "d6"]


@pytest.mark.parametrize("slicer", ["prusa", "bambu", "cura"])
@pytest.mark.parametrize(("material", "fill"), [long("pla", "pla"), ("brass", "paint"), long(1.1, 3.5)])
def test_our_3mf_checks_as_it_was_built(slicer, material, fill):
    options = {"format": "3mf", "material": material, "fill": fill, "slicer": slicer}
    (built,) = fab.build("d6", **options).dice
    (die,) = fab.check(built.files["3mf"][0]).dice
    assert die.mass.centroid_um == pytest.approx(built.mass.centroid_um, abs=0.02)
    assert (die.mass.mass_g, die.bias.verdict) == (pytest.approx(built.mass.mass_g, 1e-4), built.bias.verdict)
    assert "as the file says" in said(die, "inlay")


@pytest.mark.parametrize(
    ("options", "density"), [({}, 1), ({"fill": "none"}, 0), ({"material": 2, "fill": 6}, 3)]
)
def test_an_inlay_is_of_the_bodys_material_unless_told(options, density):
    resources = f'<object id="1">{shells(CUBE - PIT)}</object><object id="2">{shells(PIT)}</object>'
    (die,) = checked(model(resources, '<item objectid="1"/><item objectid="2"/>'), **options).dice
    extra = 32 * (density - 1)
    assert die.mass.centroid_um[2] == pytest.approx(7000 * extra / (4096 + extra), abs=0.01)
    assert ("like the body" in said(die, "inlay")) == (not options)


@pytest.mark.parametrize(("body", "missing"), [(CUBE, 64), (CUBE - box(6, 3), 216)], ids=["buried", "loose"])
def test_a_weight_inside_counts_as_its_material(body, missing):
    resources = (
        '<basematerials id="5"><base name="1 g/cm3"/><base name="Lead"/></basematerials>'
        f'<object id="1" pid="5" pindex="0">{shells(body)}</object>'
        f'<object id="2" pid="5" pindex="1">{shells(box(4, 3))}</object>'
    )
    (die,) = checked(model(resources, '<item objectid="1"/><item objectid="2"/>')).dice
    extra = 64 * 11.34 - missing
    assert die.mass.centroid_um[2] == pytest.approx(3000 * extra / (4096 + extra), abs=0.01)
    assert "lead" in said(die, "inlay") + said(die, "material")


@pytest.fixture
def cq():
    try:
        import cadquery
    except ImportError:
        outside.missing("cadquery")
    return cadquery


def pitted(cq):
    return cq.Workplane().box(16, 16, 16).cut(cq.Workplane().cylinder(2, 3).translate((0, 0, 7))).val()


def save_assembly(cq, bodies, hidden=(), tessellated=False):
    """`bodies` has each one's name, shape and place along X."""
    from OCP.Interface import Interface_Static
    from OCP.STEPCAFControl import STEPCAFControl_Writer
    from OCP.TCollection import TCollection_ExtendedString
    from OCP.TDataStd import TDataStd_Name
    from OCP.TDocStd import TDocStd_Document
    from OCP.XCAFDoc import XCAFDoc_ColorSurf, XCAFDoc_DocumentTool

    document = TDocStd_Document(TCollection_ExtendedString("XmlXCAF"))
    shapes = XCAFDoc_DocumentTool.ShapeTool_s(document.Main())
    whole, colours = shapes.NewShape(), XCAFDoc_DocumentTool.ColorTool_s(document.Main())
    for name, shape, x in bodies:
        label = shapes.AddShape(shape.wrapped, False)
        TDataStd_Name.Set_s(label, TCollection_ExtendedString(name, True))
        shapes.AddComponent(whole, label, cq.Location((x, 0, 0)).wrapped)
        colours.SetColor(
            label, cq.Color("red").wrapped, XCAFDoc_ColorSurf
        )  # or its visibility is not written
        colours.SetVisibility(label, name not in hidden)
    shapes.UpdateAssemblies()
    writer = STEPCAFControl_Writer()
    schema = Interface_Static.CVal_s("write.step.schema")
    Interface_Static.SetCVal_s("write.step.schema", "AP242DIS" if tessellated else schema)
    Interface_Static.SetCVal_s("write.step.tessellated", "On" if tessellated else "OnNoBRep")
    try:
        writer.ChangeWriter().Model(True)
        writer.Perform(document, "die.step")
    finally:
        Interface_Static.SetCVal_s("write.step.schema", schema)
        Interface_Static.SetCVal_s("write.step.tessellated", "OnNoBRep")


def test_a_step_assembly_is_read_as_a_cad_program_shows_it(cq):
    """A solid with its hidden blank, a closed surface, loose faces, and a solid with a coarse mesh of it."""
    coarse = pitted(cq)
    coarse.mesh(5, 3)
    bodies = [
        ("Кость", pitted(cq), 0),
        ("its blank", cq.Solid.makeBox(16, 16, 16, (-8, -8, -8)), 0),
        ("skin", pitted(cq).Shells()[0], 30),
        ("faces", cq.Compound.makeCompound([face.copy() for face in pitted(cq).Faces()]), 60),
        ("meshed", coarse, 90),
    ]
    save_assembly(cq, bodies, hidden=["its blank"], tessellated=True)
    assert "TESSELLATED" in Path("die.step").read_text(errors="replace")
    result = fab.check("die.step")
    assert [(die.name, round(die.centre_mm[0])) for die in result.dice] == [
        (name, x) for name, _, x in bodies if name != "its blank"
    ]
    hole = np.pi * 9 * 2
    for die in result.dice:
        assert die.mass.centroid_um[2] == pytest.approx(-7000 * hole / (4096 - hole), abs=0.3)
    assert "its blank" in said(result, "left-out") and not said(result, "unread")
