"""Whatever a message says to do works when it is done, as the message spells it and as its data has it."""

import random
import re

import pytest
from sweeps import one_in

import fab
from fab._job.job import Job
from fab._job.job_changes import with_remedy

REFUSED = [
    {"die": "d20", "text_height": 8},
    {"die": "d20", "text_height": 8, "compensate": "centroid", "min_depth": 0.7},
    {"die": "d4", "size": 8, "depth": 2.4, "layer_height": 0.4},
    {"die": "d6", "edge": "round:7.9"},
    {"die": "d12", "edge": "chamfer:5", "fins": True},
    {"die": "d4", "clip": 12},
    {"die": "d6", "margin": 9},
    {"die": "d8", "braille": True, "size": 8},
    {"die": "d6", "depth": 7, "face": {"1": {"depth": 7.5}}},
    {"die": "d2", "labels": ["A LONG LABEL THAT RUNS ON", "B"]},
    {"die": "d10", "face": {"0": {"scale": 3, "offset": [0.3, 0]}}},
    {"die": "d4", "face": {"4": {"scale": 4}}},
    {"die": "d6", "face": {"2": {"offset": [7.85, 0]}}},
    {"die": "d6", "emboss": True, "face": {"1": {"depth": 1}, "2": {"depth": 1}}},
    {"die": "d10", "tool": "endmill:2"},
    {"die": "d4", "tool": "endmill:1.005", "compensate": "centroid"},
    {"die": "d6", "tool": "endmill:3", "pips": True, "size": 10, "compensate": "centroid"},
    {"die": "d4", "tool": "vbit:120", "single_line": True, "compensate": "centroid"},
    {"die": "d8", "tool": "endmill:3", "stepover": 1.2, "format": "gcode", "depth": 0.1},
    {"die": "d6", "tool": "endmill:1/32in", "stepover": 0.5, "format": "gcode", "depth": 0.1},
    {"die": "d6", "format": "gcode", "depth": 0.1},
    {"die": "d12", "pips": True},
    {"die": "d6", "pips": True, "text_height": 3},
    {"die": "d6", "braille": True, "bumpers": 0.2},
    {"die": "d6", "fins": True, "fin_contact": 0.9, "fin_body": 0.3},
    {"die": "d6", "tool": "vbit:60", "bumpers": 0.3, "sanding": 0.1},
    {"die": "d6", "format": "svg", "emboss": True},
    {"die": "d6", "compensate": "centroid", "max_depth": 0.5},
    {"die": "d6", "clip": 1},
]
WARNED = [
    ("thin-wall", {"die": "d20", "process": "fdm:0.4"}),
    ("thin-stroke", {"die": "d4", "process": "fdm:0.8", "text_height": 2.45}),
    ("thin-counter", {"die": "d20", "process": "fdm:0.6", "weight": 0.2}),
    ("rests-on-numerals", {"die": "d8", "emboss": True, "bumpers": 0}),
    ("bias-warn", {"die": "d4", "compensate": "none"}),
    ("fused-labels", {"die": "d20", "spacing": -20}),
    ("fused-labels", {"die": "d2", "labels": ["HIT", "MISS"], "spacing": -25}),
    ("rash-feed", {"die": "d6", "tool": "endmill:0.8", "format": "gcode", "depth": 0.1, "feed": 9000}),
]


def random_refusal(seed):
    chance = random.Random(seed)
    options = {
        "size": chance.uniform(6, 14), "depth": chance.uniform(1, 3), "text_height": chance.uniform(8, 9),
        "edge": f"round:{chance.uniform(1, 4):.2f}", "compensate": "centroid", "layer_height": 0.3,
        "bumpers": 0.4, "margin": chance.uniform(1, 3),
    }  # fmt: skip
    return {"die": chance.choice(["d4", "d8", "d10", "d20"]), "text_height": 9} | dict(
        chance.sample(sorted(options.items()), 3)
    )


def applied(die, remedy):
    return with_remedy(Job({"dice": [die]}), remedy, 0).document


def check_named(remedy, message):
    values = [value for entries in (remedy, *remedy.get("face", {}).values()) for value in entries.values()]
    for value in values:
        if isinstance(value, str | float | int) and "Make it thinner" not in message:
            assert re.search(rf" {re.escape(value if isinstance(value, str) else f'{value:g}')}\b", message)


@pytest.mark.unjudged
@pytest.mark.parametrize("die", one_in(3, [*REFUSED, *map(random_refusal, range(12))]), ids=str)
def test_a_refusals_remedies_work(tmp_path, die):
    with pytest.raises(fab.InputError) as refused:
        fab.build({"dice": [die]}, out=tmp_path)
    (problem,) = refused.value.problems
    assert problem.remedies
    for remedy in problem.remedies:
        check_named(remedy, str(refused.value))
        assert fab.build(applied(die, remedy), out=tmp_path).dice


@pytest.mark.parametrize(("code", "die"), one_in(4, WARNED), ids=str)
def test_a_warnings_remedies_end_it(tmp_path, code, die):
    def found(job):
        return [finding for finding in fab.build(job, out=tmp_path).dice[0].findings if finding.code == code]

    (finding,) = found({"dice": [die]})
    assert finding._remedies
    for remedy in finding._remedies:
        check_named(remedy, finding.message)
        assert not found(applied(die, remedy))
