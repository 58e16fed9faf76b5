"""Jobs that the released versions saved give the same solids, and the studio's work opens whole.

Each folder of fixtures is named for a commit. Its `solids.json` has the volume, the area and the centroid of
every STL that this commit built from each job, as trimesh read them.
"""

import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import trimesh
from sweeps import long_unless

import fab
from fab._job.job import Job
from fab._job.job_editor import migrated_text
from fab._job.resolving import resolve
from fab._job.sources import job_of_file
from fab._studio.autosave import Autosave
from fab._studio.job_archives import unpack_job
from fab._studio.workspace import Workspace

FIXTURES = Path(__file__).parents[1] / "fixtures"
JOBS = sorted(FIXTURES.glob("*/*.toml"))
LAST = FIXTURES / "4836df4"


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def meaning(job):
    return [(die.name, die.entries, die.entries_by_face) for die in resolve(job).dice]


@pytest.mark.unjudged
@pytest.mark.parametrize(
    "job", long_unless(lambda job: job.stem in ("no-version", "raised"), JOBS), ids=name_of
)
def test_a_released_job_gives_the_solids_that_it_gave(tmp_path, job):
    expected = json.loads(job.with_name("solids.json").read_text())[job.name]
    fab.build(job, out=tmp_path, format="stl")
    meshes = {
        path.relative_to(tmp_path).as_posix(): trimesh.load_mesh(path) for path in tmp_path.rglob("*.stl")
    }
    assert meshes.keys() == expected.keys()
    for name, (volume, area, *centroid) in expected.items():
        assert [meshes[name].volume, meshes[name].area] == pytest.approx(
            [volume, area], abs=0.002, rel=1e-6
        ), name
        assert meshes[name].center_mass == pytest.approx(centroid, abs=1e-5), name


@pytest.mark.parametrize("path", JOBS, ids=name_of)
def test_the_migrated_text_means_the_same_and_keeps_its_comments(path):
    old = job_of_file(path)
    new = Job.of_text(migrated_text(old.text), path)
    assert new.document["version"] == 2 and meaning(new) == meaning(old)
    assert migrated_text(new.text) == new.text
    assert all(line.partition("#")[2] in new.text for line in old.text.splitlines())


@pytest.mark.unjudged
def test_a_flag_on_an_old_job_has_its_old_meaning(tmp_path):
    (tmp_path / "old.toml").write_text('version = 1\ndice = ["d6"]\n')
    (die,) = fab.preview(tmp_path / "old.toml", emboss=True).dice
    assert die.vertices.max(axis=0) == pytest.approx([8.8] * 3)


@pytest.mark.parametrize(
    ("text", "advised"),
    [("", ["d6"]), ("version = 1\n", []), ('compensate = "none"\n', []), ("version = 2\n", [])],
    ids=["no version", "version 1", "unbalanced by choice", "version 2"],
)
def test_only_a_job_with_no_version_is_told_that_it_could_be_fairer(tmp_path, text, advised):
    (tmp_path / "job.toml").write_text(f'{text}dice = ["d6", "d20"]\n')
    dice = fab.build(tmp_path / "job.toml", out=tmp_path).dice
    assert [die.name for die in dice if "fairer-as-version-2" in [f.code for f in die.findings]] == advised
    assert dice[0].bias.verdict == ("pass" if "2" in text else "warn")


@pytest.mark.unjudged
@pytest.mark.parametrize("header", ["", '[[dice]]\ndie = "d10"\n'], ids=["set", "die"])
def test_a_shop_d10_from_0_to_9_keeps_its_old_places_only_in_an_old_job(tmp_path, header):
    def opposite_sums(text):
        (tmp_path / "job.toml").write_text(text)
        faces = fab.preview(tmp_path / "job.toml").dice[0].outcomes
        return {a.value + b.value for a in faces for b in faces if np.dot(a.top, b.top) < -0.999}

    text = f'{header}Layout = "Classic"\nvalues = {list(range(10))}\n'
    assert opposite_sums(text) == opposite_sums(migrated_text(text)) == {7, 17}
    assert opposite_sums(f"version = 2\n{text}") == {9}


def test_a_mapping_is_new_unless_it_says_otherwise():
    new, old = (fab.preview({"dice": ["d6"]} | version).dice[0] for version in ({}, {"version": 1}))
    assert (new.compensation.goal, old.compensation) == ("auto", None)


def test_unsaved_work_opens_with_its_history_and_leaves_the_file_alone(tmp_path):
    kept = json.loads((LAST / "unsaved-work.json").read_text())
    (tmp_path / "job.toml").write_text(kept["saved"]["job.toml"])
    with closing(Autosave(tmp_path)) as autosave:
        shutil.copy(LAST / "unsaved-work.json", autosave.folder / "desk.json")
        Workspace(tmp_path, autosave)
        workspace = Workspace(tmp_path, autosave)  # which now has only today's files to read
    job = workspace.open_job
    job.notice_outside_edit()
    assert (job.is_saved, job.conflict, workspace.logs.in_view.current.text) == (False, "", "1 2 3")
    for text, *_ in reversed(kept["steps"]):
        assert job.job.document["version"] == 2 and meaning(job.job) == meaning(Job.of_text(text))
        job.stored.history.move(-1)
    assert job.is_saved and (tmp_path / "job.toml").read_text() == kept["saved"]["job.toml"]


def test_unsaved_work_of_other_jobs_and_of_a_second_studio_is_offered_with_its_files(tmp_path):
    def work(*steps, at, rolls):
        return json.dumps({"steps": steps, "at": at, "saved": {}, "unsaved": {}, "rolls": rolls})

    logo = 'dice = ["d6"]\nface.6.art = "art/star.svg"\n'
    with closing(Autosave(tmp_path)) as autosave:
        steps = ['dice = ["d4"]', "", "a"], ['dice = ["d8"]', "", "a"], ['dice = ["d12"]', "", "b"]
        (autosave.folder / "desk.json").write_text(work(*steps, at=2, rolls="1 2"))
        second = autosave.folder.with_name(autosave.folder.name[:-1] + "2")
        shutil.copytree(LAST / "art", second / "shelves/c/art")
        (second / "desk.json").write_text(
            work(['dice = ["d6"]', "", "c"], [logo, "", "c"], at=1, rolls="5 6")
        )
        workspace = Workspace(tmp_path, autosave)
    assert list(workspace.open_job.dice) == ["d12"]
    assert {job.id: [die.name for die in job.dice.values()] for job in workspace.drafts} == {
        "a": ["d8"],
        "c": ["d6"],
    }
    assert workspace.jobs["c"].file_store.read(Path("art/star.svg")) == (LAST / "art/star.svg").read_bytes()
    assert [log.current.text for log in workspace.logs.by_id.values()] == ["5 6", "1 2"]


def test_a_file_that_was_opened_twice_has_its_latest_text(tmp_path):
    first, latest, other = (f'version = 1\ndice = ["{die}"]\n' for die in ("d6", "d20", "d4"))
    steps = [[first, "a.toml", "z"], [other, "b.toml", "b"], [first, "a.toml", "a"], [latest, "a.toml", "a"]]
    saved = {"a.toml": latest, "b.toml": other}
    for name, text in saved.items():
        (tmp_path / name).write_text(text)
    with closing(Autosave(tmp_path)) as autosave:
        work = {"steps": [*steps, [other, "b.toml", "c"]], "at": 4, "saved": saved}
        (autosave.folder / "desk.json").write_text(json.dumps(work))
        workspace = Workspace(tmp_path, autosave)
        assert [job.id for job in workspace.jobs.values() if job.stored.file == "a.toml"] == ["a"]
        assert not workspace.drafts
        workspace.open_file("a.toml")
    assert list(workspace.open_job.dice) == ["d20"] and workspace.open_job.is_saved


def test_a_shared_zip_opens_as_the_same_job(tmp_path):
    text, files = unpack_job("shared.zip", (LAST / "shared.zip").read_bytes())
    with closing(Autosave(tmp_path)) as autosave:
        (workspace := Workspace(tmp_path, autosave)).start(text, {}, "shared")
    assert workspace.open_job.job.document["version"] == 2
    assert meaning(workspace.open_job.job) == meaning(Job.of_text((LAST / "supported.toml").read_text()))
    assert files == {"art/star.svg": ("art", (LAST / "art/star.svg").read_bytes())}
