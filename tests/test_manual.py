"""Runs every example in the README and the docs, each page in order in a folder of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
ANSWERED_NO = ["dicefab layout solve d20 --require halves"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


@pytest.mark.long
@each_page
def test_the_examples_run(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    how = {"cwd": tmp_path, "env": os.environ | {"PATH": path}, "capture_output": True, "text": True}
    blocks = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)
    assert blocks or page.name == "figures.md"  # its commands are the benchmarks
    for language, file, body in blocks:
        if file:
            (tmp_path / file).write_text(body, encoding="utf-8")
        elif language == "python":
            run = subprocess.run([sys.executable, "-c", body], **how)
            assert run.returncode == 0, run.stderr
        elif language == "sh":
            for line in body.splitlines():
                if not line.startswith("python3 -m venv"):  # .ci/run runs the two that install
                    run = subprocess.run(["bash", "-o", "pipefail", "-c", line], **how)
                    assert run.returncode == (line in ANSWERED_NO), f"{line}\n{run.stderr}"
        else:
            assert language in ("text", "toml", "json", "bat")


@each_page
def test_commands_mean_the_same_in_cmd_and_powershell(page):
    """Those shells differ from sh in single quotes, comments, continued lines and these signs."""
    for body in re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S):
        for line in body.splitlines():
            if not line.startswith("python3 -m venv"):  # the README gives Windows its own
                assert not re.search(r"[$%`]", line) and not re.search(
                    r"['#\\|&;<>(){}@*]", re.sub('"[^"]*"', "", line)
                )


@each_page
def test_links_lead_somewhere(page):
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / link if link else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in headings]


def test_the_index_reaches_every_page():
    index = (ROOT / "docs/README.md").read_text(encoding="utf-8")
    names = [page.relative_to(ROOT / "docs").as_posix() for page in PAGES if page.name != "README.md"]
    assert [name for name in names if f"({name})" not in index] == []
