"""Seeded jobs that cross every shape with every option, and what must hold for any of them."""

import random
import shutil
import tempfile
from pathlib import Path

from option_samples import SAMPLES, STAR, found
from reloading import check_against_report, closed_body
from variety import offered

import fab
from fab._base.wording import as_flag
from fab._job.job import Job
from fab._job.job_writer import job_text
from fab._job.options import OPTIONS
from fab._job.resolving import files_named_in, resolve

_OF_THE_SAMPLE = {"die", "labels", "size", "shape", "face", "values", "proportions"}
_DRAWN = {"bolt", "sheet", "kerf", "centre_lines", "hatch", "jig_count", "blank_size", "fixture_clearance"}
_FORMATS = {"blank_gap": "blank", "plate": "3mf", "slicer": "3mf"} | dict.fromkeys(_DRAWN, "svg")


def dealt(seed):
    """Each shape once, with a hand of options. The hands hold every option twice over."""
    chance, shapes = random.Random(seed), offered(classic=True)
    deck = [key for _ in range(2) for key in chance.sample(list(SAMPLES), len(SAMPLES))]
    return [(*pair, deck[place :: len(shapes)]) for place, pair in enumerate(shapes)]


def job_for(die, shape, keys, seed):
    chance, count = random.Random(f"{seed} {shape}"), 10 if die == "d00" else int(die[1:])
    job = {"shape": shape, "depth": 0.3, "labels": ["", "", *[""] * count, "4", "7"][-count:]}
    face, formats = {}, {"stl"}
    for key in keys:
        choices, beside = SAMPLES[key]
        job |= {name: given for name, given in beside.items() if name not in _OF_THE_SAMPLE}
        if key not in _OF_THE_SAMPLE:
            (job if "set" in OPTIONS[key].scopes else face)[key] = chance.choice(choices)
        formats.add(_FORMATS.get(key, "gcode" if OPTIONS[key].group == OPTIONS["feed"].group else "stl"))
    own = {
        "size": {"size": chance.randint(20, 50)},
        "labels": {"labels": None},
        "values": {"values": list(range(count))},
        "blank_size": {"size": 24, "blank_size": 24.2},
    }
    face |= {"art": STAR} if "invert" in keys else {}
    job |= {name: given for key in keys for name, given in own.get(key, {}).items()}
    if "gcode" in formats:
        job.setdefault("tool", "vbit:60:0.1")
    job = {name: given for name, given in found(job).items() if given is not None}
    return job | {"format": sorted(formats), "dice": [die], "face": {"highest": face}}


def try_hand(die, shape, keys, seed, folder):
    """While it is refused, an option leaves the hand: one that is named, if any is. Gives the refusals."""
    job = job_for(die, shape, keys, seed)
    try:
        _check(job, fab.build(job, out=folder).dice[0])
    except fab.InputError as error:
        assert keys and not list(folder.iterdir()), error
        assert not any(words in str(error) for words in ("disagrees", "leak", "<<", "crashed")), error
        blamed = next((key for key in keys if as_flag(key) in str(error)), keys[-1])
        return [str(error), *try_hand(die, shape, [key for key in keys if key != blamed], seed, folder)]
    return []


def _check(job, die):
    path = die.files["stl"][0]
    if not any(
        key in job for key in ("hollow", "fill", "bubble", "inclusion")
    ):  # the file is not all of those
        check_against_report(closed_body(path), die, job)
    with tempfile.TemporaryDirectory() as folder:
        assert fab.preview(_repeated(job, Path(folder))).dice[0].mass == die.mass


def _repeated(job, folder):
    """Saves the job that a report ends with. That names files without their paths, so they go beside it."""
    saved = folder / "again.toml"
    original = Job(job, file=saved)
    for path in files_named_in(original):
        shutil.copy(path, folder)
    saved.write_text(job_text(resolve(original).as_standalone_job()), encoding="utf-8")
    return saved
