"""Oversized or damaged SVG files end in a message, under a cap on memory and processor time."""

import json
import os
import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from art_cases import DRAWN, flag, stroked, svg
from hypothesis import given, settings
from hypothesis import strategies as st

from fab._base.errors import InputError
from fab._marking.svg.svg_art import read_svg

CAPPED_READER = """
import json, pathlib, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from fab._base.errors import InputError
from fab._marking.svg.svg_art import read_svg
results = {}
for path in pathlib.Path(sys.argv[1]).glob("*.svg"):
    try:
        results[path.stem] = f"read {len(read_svg(path).drawing.layers[0].contours)} outlines"
    except InputError as error:
        results[path.stem] = str(error)
print(json.dumps(results))
"""


def scribble(count):
    chance = random.Random(1)
    return " ".join(f"{chance.uniform(0, 100):.2f},{chance.uniform(0, 100):.2f}" for _ in range(count))


def doubling(leaf):
    levels = (f'<g id="n{i + 1}"><use href="#n{i}"/><use href="#n{i}"/></g>' for i in range(28))
    return svg(f'<defs><g id="n0">{leaf}</g>{"".join(levels)}</defs><use href="#n28"/>')


def dots(count):
    return svg(
        "".join(f'<circle cx="{i % 50 * 2 + 1}" cy="{i // 50 * 2 + 1}" r=".7"/>' for i in range(count))
    )


@cache
def limit_cases():
    """Each file, and words of the answer that it should get."""
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(10))
    clips = '<clipPath id="c25"><rect width="60" height="99"/></clipPath>' + "".join(
        f'<clipPath id="c{i}">'
        + f'<rect width="{90 - i}" height="99" clip-path="url(#c{i + 1})"/>' * 2
        + "</clipPath>"
        for i in range(25)
    )
    rules = "".join(f".c{i} g g{{fill:red}}" for i in range(4000))
    target = "".join(
        f'<circle cx="50" cy="50" r="{50 - i * 0.45}" fill="{"white" if i % 2 else "black"}"/>'
        for i in range(100)
    )
    return {
        "bytes": (svg(f"<!--{'x' * 5_000_000}-->"), "limit of 5 MB"),
        "entities": (f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>' + svg("&e10;"), "never expanded"),
        "long-entity": (f'<!DOCTYPE svg [<!ENTITY e "{"a" * 9999}">]>' + svg("&e;" * 9999), "written out"),
        "clip-doubling": (svg(clips + flag('clip-path="url(#c0)"')), "read 1 outlines"),
        "nesting": (svg("<g>" * 100_000 + "</g>" * 100_000), "64 deep"),
        "elements": (svg("<g/>" * 100_000), "20,000 elements"),
        "clone-loop": (svg('<g id="a"><use href="#a"/></g>'), "contains itself"),
        "clone-doubling": (doubling(""), "20,000 elements"),
        "clones-of-long-text": (doubling(f'<path d="M0 0{" " * 2_000_000}h1"/>'), "each copy"),
        "points": (svg(f'<path d="M0 0{"l1 1" * 1_000_000}"/>'), "20,000 points"),
        "polygon-points": (svg(f'<polygon points="{"1,2 " * 1_000_000}"/>'), "20,000 points"),
        "dashes": (stroked(flag(), 'stroke-dasharray=".0001"'), "20,000 points"),
        "crossings": (svg(f'<polygon points="{scribble(15_000)}"/>'), "cross or crowd"),
        "copies-on-one-spot": (svg('<circle cx="50" cy="50" r="40"/>' * 300), "cross or crowd"),
        "outlines": (dots(1100), "1,000 separate outlines"),
        "far-reaching": (svg('<circle r="1e9"/>'), "thousand times"),
        "style-rules": (svg(f"<style>{'a{fill:red}' * 100_000}</style>"), "5,000 style rules"),
        "style-matching": (
            svg(f"<style>{rules}</style>{'<g>' * 50}{'<g/>' * 9000}{'</g>' * 50}"),
            "pairs of",
        ),
        "long-selector": (svg(f"<style>{'g ' * 2_000_000}{{fill:red}}</style>"), "not supported"),
        "busy-but-allowed": (dots(300), "read 300 outlines"),
        "many-layers": (svg(target), "read 100 outlines"),
    }


@pytest.mark.parametrize(
    "name", ["bytes", "entities", "nesting", "elements", "clone-loop", "dashes", "style-rules"]
)
def test_a_file_past_a_limit_is_refused(tmp_path, name):
    text, words = limit_cases()[name]
    (tmp_path / "art.svg").write_text(text)
    with pytest.raises(InputError, match=words):
        read_svg(tmp_path / "art.svg")


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
def test_limits_hold_under_a_cap_on_memory_and_time(tmp_path):
    cases = limit_cases()
    for name, (text, _) in cases.items():
        (tmp_path / f"{name}.svg").write_text(text)
    command = [sys.executable, "-c", CAPPED_READER, tmp_path]
    run = subprocess.run(command, capture_output=True, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    assert run.returncode == 0, run.stderr
    answers = json.loads(run.stdout)
    assert {name: answers[name] for name, (_, words) in cases.items() if words not in answers[name]} == {}


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    text=st.sampled_from(list(DRAWN.values())),
    place=st.integers(0, 2000),
    cut=st.integers(0, 3),
    typed=st.sampled_from(["", "0", "-", ".", "e9", "e-9", "999999", " ", ",", "%", "z", "(", ")", "{", ">"]),
)
def test_a_damaged_file_gives_a_drawing_or_a_message(tmp_path_factory, text, place, cut, typed):
    digits = [at for at, letter in enumerate(text) if letter.isdigit() and at > text.index("1999/xlink") + 4]
    at = digits[place % len(digits)]
    path = tmp_path_factory.getbasetemp() / "damaged.svg"
    path.write_text(text[:at] + typed + text[at + cut :])
    try:
        assert read_svg(path).drawing.hull.size
    except InputError as error:
        assert "damaged.svg" in str(error)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_strokes_that_touch_are_run_together_without_a_numerical_warning():
    art = read_svg(Path(__file__).with_name("cases") / "touching-strokes.svg")
    assert art.drawing.layers and [note.code for note in art.notes] == ["art-colours"]
