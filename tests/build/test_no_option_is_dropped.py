"""Every option with every format: the files change, the pair is refused by name, or a reason stands here."""

import json
import pickle
import random
from copy import copy
from functools import cache
from itertools import cycle
from pathlib import Path

import pytest
from option_samples import BASE, SAMPLES, found

import fab
from fab._base.json_form import to_json
from fab._base.wording import as_flag
from fab._build import machining
from fab._build.whole_set import make_set
from fab._export import dxf
from fab._job.clashes import refuse_clashes
from fab._job.die_option_kinds import FORMATS
from fab._job.job import Job
from fab._job.options import LABELS, MACHINED, OPTIONS
from fab._job.resolving import resolve

SOLIDS, PICTURES = {"stl", "step", "3mf"}, {"png", "html"}
FIGURES = "keep_bumpers process material fill core bubble inclusion warn_above fail_above size_tolerance"
# Why an option leaves a format's files alone: the options, the formats, and what must change instead.
NO_BEARING = {
    "they change the figures and findings, not the form": (FIGURES, set(FORMATS), "report"),
    "these formats hold no colours": ("colour ink", {"stl", "step", "blank", *MACHINED}, None),
    "a lone die is pictured at one size, whatever its scale": ("shrinkage", {"png"}, None),
    "a drawing is of the face, and the cutter makes a pip's bottom": ("pip_style", set(MACHINED), None),
    "the fins are snapped off before a face is cut": ("fin_contact fin_body fin_lift", set(MACHINED), None),
    "only a 3MF stands on a plate": ("plate slicer", set(FORMATS) - {"3mf"}, "finding"),
    "only a program has feeds": (
        "feed plunge spindle step_down stepover safe_height rough program post gcode_units probe park "
        "max_tilt reverse_rotary",
        set(FORMATS) - {"gcode"},
        "finding",
    ),
    "only machining needs a fixture": (
        "blank_size fixture_clearance bolt rotary",
        SOLIDS | PICTURES | {"blank"},
        "finding",
    ),
    "only an insert blank has a gap": ("blank_gap", set(FORMATS) - {"blank"}, "finding"),
    "an insert blank is the finished form alone": (
        " ".join(key for key, own in OPTIONS.items() if own.group == LABELS)
        + " layout values labels bumpers sanding fins fin_contact fin_body fin_lift draft tool "
        "single_line vary",
        {"blank"},
        None,
    ),
    "only drawings come with a jig": (
        "jig_count sheet kerf centre_lines hatch",
        set(FORMATS) - {"dxf", "svg"},
        "finding",
    ),
}


@cache
def built(described):
    """The files and the report, or else the error."""
    die, files = json.loads(described), {}
    shared = {key: die.pop(key) for key in list(die) if key in OPTIONS and OPTIONS[key].scopes == ("set",)}

    def keep(name, content):
        data = content if isinstance(content, bytes) else b"".join(content)
        # The rest of the page only echoes the job and its findings.
        files[name] = data.split(b"<section")[1].split(b">Notes<")[0] if name == "report.html" else data
        return Path(name)

    try:
        job = resolve(Job(shared | {"dice": [die]}))
        refuse_clashes(job)
        return files, make_set(job, keep).dice[0]
    except fab.InputError as error:
        return error, None


def remembering(function):
    known = {}

    def call(given):
        if (key := pickle.dumps(given)) not in known:
            known[key] = function(given)
        return copy(known[key])

    return call


# Most options leave most drawings and fixtures alone, so each is written once.
DXF_BYTES, FIXTURE_MESHES = remembering(dxf.dxf_bytes), remembering(machining._meshes)


@pytest.fixture(autouse=True)
def _quickly(monkeypatch):
    monkeypatch.setattr("fab._report.picture.die_picture.__defaults__", (160,))
    monkeypatch.setattr(dxf, "dxf_bytes", DXF_BYTES)
    monkeypatch.setattr(machining, "_meshes", FIXTURE_MESHES)


def test_every_option_has_a_sample():
    assert SAMPLES.keys() == OPTIONS.keys() - {
        "format",
        "only",
        "pot",
        "silicone_between",
    }  # these take several dice


def pairs():
    """The quick ones are each option with STL, and with one other format in turn."""
    for kind in FORMATS:
        for key, turn in zip(SAMPLES, cycle(sorted(set(FORMATS) - {"stl"}))):
            long = [] if kind in ("stl", turn) else [pytest.mark.long]
            yield pytest.param(key, kind, marks=[pytest.mark.xdist_group(kind), *long])


@pytest.mark.parametrize(("key", "kind"), list(pairs()))
def test_an_option_counts_or_is_refused_or_has_no_bearing(key, kind):
    choices, beside = SAMPLES[key]
    chosen = {key: random.Random(f"{key} {kind}").choice(choices)}
    base = BASE | {"format": kind} | ({"tool": "endmill:0.5"} if kind == "gcode" else {}) | beside
    base, chosen = found(base), found(chosen)
    before, report_before = built(json.dumps(base, default=str))
    ((face, own),) = base.get("face", {"6": {}}).items()
    changes = chosen if "set" in OPTIONS[key].scopes else {"face": {face: own | chosen}}
    after, report = built(json.dumps(base | changes, default=str))
    if isinstance(after, fab.InputError):
        named = [as_flag(name) for name in (key, *beside)]
        assert any(flag in str(after) for flag in named) and after.problems[0].option in (key, *base), after
    elif after == before:
        reasons = [
            instead
            for keys, formats, instead in NO_BEARING.values()
            if key in keys.split() and kind in formats
        ]
        assert reasons, f"{key} does nothing to {kind}"
        unused = [finding.message for finding in report.findings if finding.code == "unused-option"]
        own = [message for message in unused if as_flag(key) in message]
        assert bool(own) == (reasons == ["finding"])
        assert all(any(as_flag(name) in message for name in (key, *beside)) for message in unused)
        assert reasons != ["report"] or to_json(report) != to_json(report_before)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"fin_body": 2, "fin_lift": 6}, "--fin-body and --fin-lift have no effect without --fins."),
        ({"min_depth": 0.5}, "--min-depth has no effect without --compensate that varies the depth."),
        ({"pips": True, "mark": "bar"}, "--mark has no effect without labels in text."),
        ({"pip_style": "flat"}, "--pip-style has no effect without --pips."),
    ],
)
def test_an_option_without_the_one_it_serves_is_named(tmp_path, options, said):
    findings = fab.build("d6", out=tmp_path, **options).dice[0].findings
    assert [finding.message for finding in findings if finding.code == "unused-option"] == [said]


def test_a_sets_option_that_one_die_uses_is_not_named(tmp_path):
    job = {"pip_style": "flat", "dice": ["d8", {"die": "d6", "pips": True}]}
    assert "unused-option" not in [f.code for die in fab.build(job, out=tmp_path).dice for f in die.findings]
