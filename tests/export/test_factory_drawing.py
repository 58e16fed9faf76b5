"""The PDF, as PDFium reads it; and its tolerances, as the simulator finds them."""

import re
from itertools import cycle

import numpy as np
import pypdfium2
import pytest
import trimesh
from faulty_dice import error_of_made_die
from sweeps import one_in

import fab
from fab._base.findings import finding_parts


def drawn(folder, *dice, **options):
    (die,) = fab.build(*dice, out=folder, format="pdf,stl", **options).dice
    sheets = pypdfium2.PdfDocument(die.files["pdf"][0])
    return die, [" ".join(sheet.get_textpage().get_text_range().split()) for sheet in sheets]


@pytest.mark.parametrize("name", ["d4", "d10", "d20"])
def test_the_drawing_has_the_figures_of_the_exported_die(tmp_path, name):
    die, (views, net) = drawn(tmp_path, name, material="brass", edge="round:0.4")
    mesh = trimesh.load(die.files["stl"][0])
    size, tolerance = map(float, re.search(r"S = ([\d.]+) A ±([\d.]+)", views).groups())
    assert size == pytest.approx(np.ptp(mesh.vertices @ die.outcomes[0].top), abs=0.004)
    assert tolerance == die.tolerances.size_mm and "R0.4" in views and "brass, 8.5" in views
    assert float(re.search(r"MASS ([\d.]+) g", views)[1]) == pytest.approx(mesh.volume * 8.5e-3, rel=2e-3)
    for number, outcome in enumerate(die.outcomes, 1):
        assert f"F{number} {outcome.value} {outcome.depth_mm:.3f}" in net


@pytest.mark.parametrize(
    ("die", "options"),
    one_in(
        3,
        [
            (
                "d6",
                {"pips": True, "fill": "epoxy", "hollow": 2, "sanding": 0.1, "shrinkage": 1, "bumpers": 0.3},
            ),
            ("d6", {"braille": True, "edge": "chamfer:0.5"}),
            ("d2", {"shape": "coin", "labels": [""]}),
            ("d8", {"route": "mill", "tool": "ball:0.5", "depth": 0.2}),
            ("d6", {"shape": "crystal", "fins": True}),
            ("d120", {}),
        ],
    ),
)
def test_all_that_is_drawn_lies_within_the_border_and_clear_of_the_title_block(tmp_path, die, options):
    built, _ = drawn(tmp_path, die, **options)
    for sheet in pypdfium2.PdfDocument(built.files["pdf"][0]):
        ink = np.array(sheet.render(scale=25.4 / 72 * 2).to_pil().convert("L")) < 200  # 2 pixels a mm
        assert ink[24:-24, 24:-24].mean() > 0.01
        assert not (ink[:17].any() or ink[-17:].any() or ink[:, :17].any() or ink[:, -17:].any())
        assert not ink[-94:-89, 462:-24].any()


@pytest.mark.parametrize(
    ("options", "notes"),
    one_in(
        2,
        [
            (
                {"hollow": 2, "size": 25, "core": "steel"},
                ["wall 2 thick", "Fill it with steel", "are holes Ø2"],
            ),
            ({"inclusion": "0.1,0,0,3,steel"}, ["a ball of steel", "Ø3", "X0.1 Y0 Z0"]),
            ({"pips": True, "route": "casting", "mould": "none"}, ["SIZES VARY"]),
            ({"shape": "rounded-cube"}, ["fine facets"]),
        ],
    ),
)
def test_all_that_the_mass_counts_is_on_the_drawing(tmp_path, options, notes):
    _, (views, _) = drawn(tmp_path, "d6", **options)
    assert [note for note in notes if note not in views] == []


def test_a_tolerance_too_tight_to_make_is_called_so_with_advice_that_works(tmp_path):
    die, (views, _) = drawn(tmp_path, "d20")
    (finding,) = (each for each in die.findings if each.code == "tight-tolerance")
    assert not die.tolerances.can_be_made and "TOO TIGHT TO MAKE" in views
    goal, size = re.search(r"--compensate (\w+) --size (\d+)", finding.message).groups()
    assert f"at {size} mm across" in views
    larger, (views, _) = drawn(tmp_path, "d20", size=size, compensate=goal)
    assert larger.tolerances.can_be_made and "TOO TIGHT" not in views


def test_a_touchy_shape_is_told_of_a_better_one(tmp_path):
    _, (views, _) = drawn(tmp_path, "d20", shape="barrel")
    assert "as an icosahedron" in views


@pytest.mark.parametrize(
    ("die", "options", "cause"),
    [("d6", {"compensate": "none"}, "Even made exactly"), ("d5", {"shape": "prism"}, "No symmetry")],
)
def test_a_die_that_is_not_fair_is_promised_no_tolerance(tmp_path, die, options, cause):
    built, (views, _) = drawn(tmp_path, die, **options)
    assert built.tolerances.size_mm is None and cause in views and "A: fair" not in views


def test_the_same_job_replaces_its_drawing_with_the_same_bytes_and_spares_an_edited_one(tmp_path):
    job = {"dice": [{"die": "d6", "name": "Кубик (骰)"}]}
    die, (views, _) = drawn(tmp_path, job)
    first = die.files["pdf"][0].read_bytes()
    assert "Кубик ([U+9AB0])" in views
    drawn(tmp_path, job)
    assert [path.read_bytes() for path in tmp_path.rglob("*.pdf")] == [first]
    die.files["pdf"][0].write_bytes(first + b"% signed")
    drawn(tmp_path, job)
    assert sorted(path.read_bytes() for path in tmp_path.rglob("*.pdf")) == [first, first + b"% signed"]


@pytest.mark.long
@pytest.mark.parametrize(("name", "throws"), [("d6", 100_000), ("d20", 150_000)])
def test_dice_within_the_tolerances_keep_to_the_limit_and_some_at_three_times_do_not(tmp_path, name, throws):
    """At a limit of 1 % this takes millions of throws, so `benchmarks/tolerances.py` does that."""
    die, _ = drawn(tmp_path, name, warn_above=5, compensate="centroid")
    size, depth = die.tolerances.size_mm, die.tolerances.depth_mm
    within, beyond = (
        [
            error_of_made_die(die, times * size, times * depth, surface, throws, seed)
            for seed, surface in zip(range(6), cycle(("felt", "wood", "glass")), strict=False)
        ]
        for times in (1, 3)
    )
    assert max(within) < 0.05 < max(beyond)


@pytest.mark.long
def test_the_size_that_is_offered_for_a_wider_tolerance_works_and_is_not_far_too_large(tmp_path):
    job = {
        "dice": [
            {"die": "d6", "labels": [":sword:", ":sword:", ":sword::sword:", ":sword::sword:", ":skull:", ""]}
        ]
    }
    options = {"format": "pdf", "material": "aluminium", "out": tmp_path}
    (finding,) = (
        each for each in fab.build(job, **options).dice[0].findings if each.code == "tight-tolerance"
    )
    (remedy,) = (each for each in finding_parts(finding)[3] if "size" in each)
    assert fab.build(job, **options, **remedy).dice[0].tolerances.can_be_made
    smaller = {**remedy, "size": remedy["size"] / 1.4}
    assert not fab.build(job, **options, **smaller).dice[0].tolerances.can_be_made
