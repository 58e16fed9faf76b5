"""Weight, fit, digits and symbols, measured on the mesh."""

from functools import cache

import numpy as np
import pytest
import shapely
import trimesh
from fontTools.ttLib import TTFont
from reloading import closed_body, ink, step_solid

import fab
from fab._marking.fonts.files import font_faces, named_styles
from fab._marking.fonts.names import BUNDLED

UNCIAL = "Uncial Antiqua"


def previewed(die="d20", face=None, **settings):
    return fab.preview({**settings, "dice": [{"die": die, "face": face or {}}]}).dice[0]


def cut(die):
    """What each label takes from the mesh, just under its face."""
    mesh = trimesh.Trimesh(die.vertices, die.triangles)
    return {each.label: ink(mesh, each.top, each.text_up, die.size_mm / 2 - 0.02) for each in die.outcomes}


@cache
def plain_labels():
    return cut(previewed())


def height(figure):
    return figure.bounds[3] - figure.bounds[1]


def width(figure):
    return figure.bounds[2] - figure.bounds[0]


def codes(die):
    return {finding.code for finding in die.findings}


@pytest.mark.parametrize("weight", [0.08, -0.1])
def test_weight_is_added_to_each_side_of_every_stroke(weight):
    plain, bold = plain_labels(), cut(previewed(weight=weight))
    for label in ("1", "8", "17"):
        gain = (bold[label].area - plain[label].area) / ((bold[label].length + plain[label].length) / 2)
        assert gain == pytest.approx(weight, abs=0.003)


def test_a_bold_mark_stays_apart_from_its_numeral():
    assert len(shapely.get_parts(cut(previewed(weight=0.15, spacing=10))["6"])) == 2


def test_labels_shrink_only_when_their_weight_needs_the_room():
    die = previewed(weight=0.6)
    assert die.text_height_mm - 1.2 < previewed().text_height_mm - 0.1
    assert trimesh.Trimesh(die.vertices, die.triangles).volume == pytest.approx(die.mass.volume_mm3, rel=1e-5)
    assert "weight-spoils" in codes(die)


def test_a_weight_that_leaves_nothing_is_refused():
    with pytest.raises(fab.InputError, match=r"--weight -0.9 leaves nothing"):
        previewed(weight=-0.9)


def test_weighted_labels_go_into_step(tmp_path):
    die = fab.build(
        "d6", out=tmp_path, format="stl,step", weight=0.1, compensate="centroid", vary="weight"
    ).dice[0]
    assert step_solid(die.files["step"][0]).Volume() == pytest.approx(
        closed_body(die.files["stl"][0]).volume, rel=1e-4
    )


def test_wide_labels_condense_or_shrink_and_leave_the_single_digits_alone():
    same, condensed, shrunk = (
        cut(previewed(font="Audiowide", fit=fit)) for fit in ("same", "condense", "shrink")
    )
    assert height(same["8"]) < 3 and height(shrunk["8"]) == pytest.approx(height(condensed["8"]), abs=1e-3)
    assert height(shrunk["8"]) > 1.4 * height(same["8"])
    assert height(shrunk["20"]) == pytest.approx(height(same["20"]), abs=0.01)
    assert height(condensed["20"]) > 1.2 * height(shrunk["20"])
    narrowing = width(condensed["20"]) / height(condensed["20"]) / (width(same["20"]) / height(same["20"]))
    assert 0.699 < narrowing < 1


def test_old_style_digits_are_reported_as_they_are_cut_and_can_be_evened():
    die = previewed("d6", font=UNCIAL)
    heights = sorted(map(height, cut(die).values()))
    assert die.numeral_heights_mm == pytest.approx((heights[0], heights[-1]), abs=0.03)
    assert heights[-1] > 1.3 * heights[0] and die.text_height_mm == pytest.approx(heights[3], abs=0.03)
    assert "uneven-digits" in codes(die)
    even = previewed("d6", font=UNCIAL, figures="even")
    assert list(map(height, cut(even).values())) == pytest.approx([even.text_height_mm] * 6, abs=0.03)
    assert "uneven-digits" not in codes(even)


def test_evening_leaves_level_digits_alone():
    assert np.array_equal(previewed("d6", figures="even").vertices, previewed("d6").vertices)


def test_a_fonts_own_old_style_digits_and_features_are_used():
    for settings in ({"figures": "old-style"}, {"font_features": "onum"}):
        labels = cut(previewed("d6", font="Alegreya Bold", **settings))
        assert height(labels["6"]) > 1.15 * height(labels["1"])
    plain, dotted = (
        cut(previewed("d10", font="Oxanium Bold", font_features=each))["0"] for each in ("", "zero")
    )
    assert (len(shapely.get_parts(plain)), len(shapely.get_parts(dotted))) == (1, 2)


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({"font_features": "ss09"}, "Barlow Bold has no feature 'ss09'"),
        ({"font_features": "swash"}, "four letters"),
        ({"figures": "old-style"}, "has no old-style digits"),
        ({"weight": 0.1, "tool": "vbit:60", "single_line": True}, "--single-line gives every stroke"),
    ],
)
def test_what_cannot_be_set_is_refused(settings, said):
    with pytest.raises(fab.InputError, match=said):
        previewed("d6", **settings)


@pytest.mark.parametrize("settings", [{"font": "Audiowide"}, {"spacing": 40}, {"weight": 0.1}])
def test_one_faces_type_changes_that_face_alone(settings):
    plain, changed = plain_labels(), cut(previewed(face={"20": settings}))
    differing = [label for label in plain if plain[label].symmetric_difference(changed[label]).area > 1e-3]
    assert differing == ["20"]


@pytest.mark.parametrize(("font", "process"), [("Cinzel Bold", "resin"), ("Barlow Bold", "fdm:0.4")])
def test_the_lettering_that_a_printer_is_offered_ends_its_warnings(font, process):
    thin = [each for each in previewed(font=font, process=process).findings if each.code.startswith("thin-")]
    remedy = thin[0]._remedies[0]
    assert "size" not in remedy and ("weight" in remedy) == (process == "resin")
    assert thin[0].message.startswith(f"Use --{next(iter(remedy))} ")
    assert not [code for code in codes(previewed(font=font, process=process, **remedy)) if "thin" in code]


def test_a_symbol_is_typed_without_naming_a_font_and_fills_its_face(cli):
    assert cli("symbols", "skull").out.splitlines()[0] == "\N{SKULL}  skull"
    labels = cut(previewed("d6", face={"1": {"label": "\N{SKULL}"}, "2": {"label": "2\N{DRAGON}"}}))
    assert max(height(labels["\N{SKULL}"]), width(labels["\N{SKULL}"])) == pytest.approx(12, abs=0.05)
    assert width(labels["2\N{DRAGON}"]) > height(labels["2\N{DRAGON}"]) > height(labels["3"]) / 2


@pytest.mark.parametrize("font", BUNDLED, ids=lambda font: font.family)
def test_a_bundled_font_is_what_its_row_says_and_has_its_licence(font):
    (face,) = font_faces(font.source.path.read_bytes(), font.source.path)
    assert [style[:2] for style in named_styles(face)] == [(font.family, font.style)]
    licence = font.source.path.with_name(f"{font.family.replace(' ', '')}-OFL.txt")
    assert "SIL OPEN FONT LICENSE Version 1.1" in licence.read_text(encoding="utf-8")


def test_a_familys_name_still_means_the_installed_regular(tmp_path, monkeypatch):
    regular = TTFont(BUNDLED[0].source.path)
    for record in regular["name"].names:
        record.string = {1: "Cinzel", 2: "Regular", 16: "Cinzel", 17: "Regular"}.get(
            record.nameID, record.string
        )
    (tmp_path / "fonts").mkdir()
    regular.save(tmp_path / "fonts/cinzel.ttf")
    bundled = previewed("d6", font="Cinzel").mass.volume_mm3
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert previewed("d6", font="Cinzel").mass.volume_mm3 == previewed("d6").mass.volume_mm3 != bundled
    assert previewed("d6", font="Cinzel Bold").mass.volume_mm3 == bundled
