"""Every shape unfolds into one flat piece, and `layout show` draws it with the faces' numbers."""

from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from sweeps import long_unless
from variety import FAMILIES, FIXED

from fab._mass.bias.protection import Defects
from fab._numbering.die_kind import die_kind
from fab._numbering.layout_files import Layout
from fab._report.layouts import layout_nets
from fab._report.nets import unfold
from fab._shapes.catalog import find_shape

SHAPES = [*FIXED, *(f"{kind}:{count}" for kind, counts in FAMILIES.items() for count in counts)]
QUICK = ("tetrahedron", "icosahedron", "deltoidal-hexecontahedron", "trapezohedron:10", "bipyramid:16")
DEFECTS = Defects(size=16, shift=0.1, squash=0.01)
SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("name", long_unless(lambda name: name in QUICK, SHAPES))
def test_a_net_is_the_whole_surface_in_one_piece_without_overlap(name):
    shape = find_shape(name)
    outlines = unfold(shape).outlines
    faces = [shapely.Polygon(outline) for outline in outlines]
    assert all(face.exterior.is_ccw for face in faces), "a face is seen from inside"
    for outline, corners in zip(outlines, shape.solid.faces, strict=True):
        points = shape.solid.vertices[list(corners)]
        flat, solid = (np.linalg.norm(p[:, None] - p, axis=2) for p in (outline, points))
        assert np.allclose(flat, solid)
    covered = shapely.union_all(faces, grid_size=1e-10)
    assert covered.area == pytest.approx(sum(face.area for face in faces), rel=1e-7)

    def at(face, vertex):
        return outlines[face][shape.solid.faces[face].index(vertex)]

    piece = list(range(shape.sides))
    for start, end, left, right in shape.solid.edges:
        if np.allclose([at(left, start), at(left, end)], [at(right, start), at(right, end)]):
            piece = [piece[left] if each == piece[right] else each for each in piece]
    assert len(set(piece)) == 1


def test_layouts_stand_side_by_side_with_each_value_on_its_numbered_face(cli, tmp_path):
    names = ["balanced", "classic"]
    assert cli("layout", "show", "d20", "--layout", ",".join(names), "-o", "nets.svg").status == 0
    nets = ElementTree.parse(tmp_path / "nets.svg").getroot().findall(f"{SVG}g")
    assert len({net.get("transform") for net in nets}) == 2
    for name, net in zip(names, nets, strict=True):
        outcomes = cli("layout", "show", "d20", "--layout", name, "--json").json["outcomes"]
        faces = [
            shapely.Polygon([map(float, pair.split(",")) for pair in path.get("d")[1:-1].split()])
            for path in net.iter(f"{SVG}path")
        ]
        texts = [
            (shapely.Point(float(t.get("x")), float(t.get("y"))), t.text) for t in net.findall(f"*/{SVG}text")
        ]
        written = [[text for point, text in texts if face.contains(point)] for face in faces]
        assert written == [[outcome["label"], f"#{outcome['face']}"] for outcome in outcomes]
        assert max(a.intersection(b).area for a, b in combinations(faces, 2)) < 1e-3 * faces[0].area


def test_a_layouts_name_shows_as_text():
    kind = die_kind("d7", "octahedron")
    layout = Layout("<script>&\x01", kind.face_values, "</p><b>")
    texts = [
        text.text
        for text in ElementTree.fromstring(layout_nets(kind, [layout], DEFECTS, ".svg")).iter(f"{SVG}text")
    ]
    assert "<script>& " in texts
    assert "reroll" in texts
    page = layout_nets(kind, [layout], DEFECTS, ".html").decode()
    assert "<script" not in page
    assert "<b>" not in page
    assert "&lt;script&gt;&amp;" in page


@pytest.mark.parametrize("suffix", [".svg", ".html"])
def test_a_coin_is_drawn_although_it_has_no_corners_to_score(suffix):
    kind = die_kind("d2", "coin")
    drawn = layout_nets(kind, [Layout("plain", kind.face_values)], DEFECTS, suffix).decode()
    assert drawn.count('class="face"') == 2
    assert ("Deviation: halves 1. Dipole 1.00." in drawn) == (suffix == ".svg")
