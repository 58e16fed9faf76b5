import re
from urllib.parse import unquote

import numpy as np
import pytest
import trimesh
from mould_checks import assembled, check_mould
from outside import program
from reloading import closed_body
from slicing import supports_in_prusa
from sweeps import one_in

import fab


@pytest.mark.parametrize("kind", one_in(3, ["cap", "slab", "sprue"]))
def test_the_parts_go_together_one_way_and_hold_what_is_stated(tmp_path, kind):
    built = fab.build("d4", "d6", "d10", "d20", out=tmp_path, mould=kind)
    assert [len(mould.dice) for mould in built.moulds] == ([4] if kind == "slab" else [1] * 4)
    assert built.set_files["mould"] == [path for mould in built.moulds for path in mould.parts]
    for mould in built.moulds:
        check_mould(built, mould)


def test_every_size_of_the_box_is_a_setting(tmp_path):
    sizes = {"silicone": 5, "silicone_between": 9, "mould_clearance": 0.4}
    built = fab.build(
        "d8",
        "d12",
        out=tmp_path,
        mould="slab",
        shrinkage=3,
        edge="round:1",
        key_size=8,
        mould_wall=3,
        mould_taper=5,
        **sizes,
    )
    check_mould(built, built.moulds[0], *sizes.values())
    parts, _ = assembled(built, built.moulds[0])
    assert parts["base"].bounding_box()[5] == pytest.approx(4 + 0.6 * 8)
    low, high = (
        np.sort([np.ptp(ring[:, 0]) for ring in parts["sleeve"].slice(z).to_polygons()]) for z in (5, 15)
    )
    assert np.diff(low) == pytest.approx(6, abs=0.02) and low - high == pytest.approx(
        [20 * np.tan(np.radians(5))] * 2, abs=0.02
    )


def test_a_wide_sprue_clears_the_sleeve_and_large_keys_stay_under_the_silicone(tmp_path):
    built = fab.build("d6", out=tmp_path, size=8, mould="sprue", sprue=8, silicone=3)
    check_mould(built, built.moulds[0], silicone=3)
    built = fab.build("d2", out=tmp_path, shape="coin", mould="cap", key_size=12, silicone=3)
    parts, _ = assembled(built, built.moulds[0])
    assert parts["sleeve"].bounding_box()[5] - parts["base"].bounding_box()[5] == pytest.approx(3)


@pytest.mark.parametrize(("lid", "value"), [({}, 1), ({"lid": "highest"}, 6), ({"lid": 3}, 3)], ids=str)
def test_the_lid_face_lies_on_the_base_inside_its_groove(tmp_path, lid, value):
    built = fab.build("d6", out=tmp_path, mould="cap", **lid)
    top = next(own.top for own in built.dice[0].outcomes if own.value == value)
    assert np.array(built.moulds[0].masters[0])[:, :3] @ top == pytest.approx([0, 0, -1])
    parts, _ = assembled(built, built.moulds[0])
    widths = sorted(np.ptp(ring[:, 0]) for ring in parts["base"].slice(3.9).to_polygons())
    assert widths[-3:-1] == pytest.approx([16.4, 17.6], abs=0.01) and len(widths) > 4  # the rest is its name


def test_a_lid_on_a_value_that_a_die_lacks_is_refused_by_the_dies_name(tmp_path):
    with pytest.raises(fab.InputError, match=r"d6: --lid 8 names no value") as refusal:
        fab.build("d6", "d8", out=tmp_path, mould="cap", lid=8)
    assert [problem.die for problem in refusal.value.problems] == ["d6"]


def test_a_lid_that_would_fall_on_a_picture_is_offered_the_lowest_plain_face(tmp_path):
    (tmp_path / "dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"><circle r="5"/></svg>')
    labels = [tmp_path / "dot.svg"] * 2 + [3, 4, 5, 6]
    (die,) = fab.build("d6", out=tmp_path, mould="cap", labels=labels).dice
    assert any("--lid 3" in finding.message for finding in die.findings if finding.severity == "warning")


def test_a_lid_that_would_fall_on_a_symbol_is_offered_a_blank_face_first(tmp_path):
    labels = [":sword:", ":sword:", "Hit", "Hit", "", ""]
    built = fab.build("d6", out=tmp_path, mould="cap", labels=labels, shrinkage=2)
    assert any("--lid 5" in finding.message for finding in built.dice[0].findings)
    assert "master of d6 measures 16.33 mm" in built.set_files["casting"][0].read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", one_in(3, ["slab", "cap", "sprue"]))
def test_the_sheet_links_every_file_that_is_to_be_printed(tmp_path, kind):
    (sheet,) = fab.build("d4", "d6", out=tmp_path, mould=kind, format="stl,blank").set_files["casting"]
    text = sheet.read_text(encoding="utf-8")
    linked = {(sheet.parent / unquote(link)).resolve() for link in re.findall('<a href="(.*?)"', text)}
    assert linked == set(tmp_path.resolve().rglob("*.stl")) and tmp_path.name not in text


def test_a_slab_that_is_too_wide_for_the_pot_is_split(tmp_path):
    built = fab.build(out=tmp_path, mould="slab", pot=110, labels="")
    assert len(built.moulds) == 2 and sum((mould.dice for mould in built.moulds), ()) == tuple(
        die.name for die in built.dice
    )
    for mould in built.moulds:
        corners = closed_body(mould.parts[0]).vertices[:, :2]
        assert 2 * trimesh.nsphere.minimum_nsphere(corners)[1] == pytest.approx(mould.width_mm, abs=0.2)
        assert mould.width_mm <= 110
    assert "slab-split" in [finding.code for finding in built.dice[0].findings]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"mould": "cap", "size": 200}, "does not go into a pot of 229 mm"),
        ({"mould": "slab", "emboss": True, "bumpers": 0}, "would stand on its raised label"),
        ({"mould": "cap", "hollow": 2}, "--hollow cannot be made with --mould"),
        ({"format": "blank", "blank_gap": 9}, "nothing would be left"),
    ],
)
def test_what_cannot_be_cast_is_refused_with_a_value_that_works(tmp_path, options, said):
    with pytest.raises(fab.InputError, match=said) as refusal:
        fab.build("d6", out=tmp_path, **options)
    assert not list(tmp_path.iterdir())
    assert fab.build("d6", out=tmp_path, **options | refusal.value.problems[0].remedies[0]).dice


@pytest.mark.long
def test_prusaslicer_adds_no_supports_to_any_part(tmp_path):
    program("prusa-slicer")
    cap, sprue = (fab.build("d20", out=tmp_path / kind, mould=kind) for kind in ("cap", "sprue"))
    paths = [*cap.set_files["mould"], sprue.set_files["mould"][0]]
    upside_down = closed_body(paths[0]).apply_transform(np.diag([1, -1, -1, 1]))
    upside_down.export(tmp_path / "wrong.stl")
    assert list(map(supports_in_prusa, [*paths, tmp_path / "wrong.stl"])) == [False] * 4 + [True]


@pytest.mark.parametrize(
    ("options", "across"), [({}, 18), ({"depth": 1.2, "blank_gap": 0.5, "edge": "round:2"}, 16.6)]
)
def test_an_insert_blank_lies_under_the_labels_floors(tmp_path, options, across):
    (die,) = fab.build("d20", out=tmp_path, format="blank", **options).dice
    blank = closed_body(die.files["blank"][0])
    assert blank.convex_hull.volume == pytest.approx(blank.volume, rel=1e-5)
    assert [np.ptp(blank.vertices @ own.top) for own in die.outcomes] == pytest.approx(
        [across] * 20, abs=1e-4
    )


def test_the_sheet_gives_the_amounts_and_keeps_a_name_as_text(cli, tmp_path):
    (tmp_path / "job.toml").write_text('mould = "cap"\n[[dice]]\ndie = "d20"\nname = "A & B"')
    result = cli("build", "job.toml", "--json").json
    (mould,), sheet = (
        result["moulds"],
        (tmp_path / result["set_files"]["casting"][0]).read_text(encoding="utf-8"),
    )
    assert mould["dice"] == ["A & B"] and mould["resin_ml"] == pytest.approx(
        result["dice"][0]["mass"]["volume_mm3"] / 1000, abs=1e-3
    )
    assert (
        f"{mould['pours_ml'][0]:.0f}\xa0ml" in sheet
        and f"{result['dice'][0]['mass']['mass_g']:.1f}\xa0g" in sheet
    )
    assert "None of this has been poured" in sheet and sheet.count('aria-label="Step') == 4
    assert 'href="A%20%26%20B-base.stl">A &amp; B-base.stl' in sheet and "A & B" not in sheet
    assert "moulds/" in cli("build", "job.toml", "--mould", "none").err
