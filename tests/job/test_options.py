import re
import tomllib
from pathlib import Path

import generate
import jsonschema
import pytest
from sweeps import one_in

from fab._job.options import OPTIONS, Settings
from fab._job.schema import job_schema

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(("path", "text"), generate.generated().items(), ids=["keywords", "manual", "schema"])
def test_what_is_generated_is_up_to_date(path, text):
    assert path.read_text(encoding="utf-8") == text, "run: python tools/generate.py"


@pytest.mark.parametrize("key", OPTIONS)
def test_a_default_is_real_and_reads_back(key):
    option, value = OPTIONS[key], getattr(Settings(), key)
    assert option.default is not None and option.kind.read(option.kind.written(value)) == value
    jsonschema.validate(option.default, job_schema()["$defs"][key])


@pytest.mark.parametrize(
    "path",
    one_in(3, [*sorted((ROOT / "examples").glob("*.toml")), ROOT / "tests/fixtures/job-v1.toml"]),
    ids=lambda path: path.stem,
)
def test_the_schema_takes_a_real_job(path):
    jsonschema.validate(tomllib.loads(path.read_text(encoding="utf-8")), job_schema())


@pytest.mark.parametrize(
    "job",
    [
        {"size": 1},
        {"mark": "dott"},
        {"across": True},
        {"dice": [{"die": "d6", "plate": "9x9"}]},
        {"dice": [{}]},
    ],
)
def test_the_schema_refuses_a_wrong_job(job):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(job, job_schema())


def test_a_message_names_only_options_that_exist(cli):
    commands = ("studio", "build", "check", "measure", "simulate", "rolls", "sicherman")
    commands += ("layout solve", "layout show")
    helps = "".join(cli(*command.split(), "--help").out for command in commands)
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "fab").rglob("*.py"))
    for key in set(re.findall(r"<<([a-z_]+)[ >]", source)) - {"read_as", "readings", "command"}:
        assert key in OPTIONS or f"--{key.replace('_', '-')}" in helps
