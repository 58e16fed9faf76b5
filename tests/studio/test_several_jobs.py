"""What is entered for one job or one die stays with it, whatever happens to the others."""

from pathlib import Path

import pytest
from studio_driver import Server
from zips import SQUARE, unzipped

from fab._base.errors import InputError
from fab._studio.wire.records import Readings, RollLog

D6 = 'version = 2\ndice = ["d6"]\n'
LOGO = 'version = 2\ndice = ["d6"]\nface.6.art = "art/logo.svg"\n'
READINGS = Readings({"1-6": "16.1"})


def picture_of(job):
    return job.file_store.read(*job.named_files())


def measured(job):
    return [die.name for die_id, die in job.dice.items() if job.readings(die_id).current == READINGS]


def test_two_jobs_keep_their_own_uploads_of_one_name(workspace, folder):
    jobs = {}
    for name in "ab":
        (folder / f"{name}.toml").write_text(D6)
        workspace.open_file(f"{name}.toml")
        jobs[name] = workspace.open_job
        assert jobs[name].file_store.add("art", "logo.svg", name.encode()) == "art/logo.svg"
        jobs[name].edit(LOGO)
    jobs["b"].save()
    assert picture_of(jobs["a"]) == b"a"
    jobs["a"].save()
    assert "art/logo-2.svg" in (folder / "a.toml").read_text()
    assert [(folder / "art" / name).read_text() for name in ("logo.svg", "logo-2.svg")] == ["b", "a"]


def test_a_saved_upload_gives_way_to_its_file_when_that_is_redrawn(workspace, folder):
    workspace.open_file("job.toml")
    job = workspace.open_job
    job.file_store.add("art", "logo.svg", b"first")
    job.edit(LOGO)
    job.save()
    (folder / "art/logo.svg").write_text("redrawn")
    job.save()
    assert picture_of(job) == b"redrawn" and list(job.named_files()) == [Path("art/logo.svg")]


def test_a_renamed_file_keeps_its_readings(workspace, folder):
    workspace.open_file("job.toml")
    workspace.open_job.set_readings("d6", READINGS)
    workspace.start(D6, {}, "New set")
    (folder / "job.toml").rename(folder / "renamed.toml")
    assert [job.stored.title for job in workspace.drafts] == ["job"]
    workspace.open_file("renamed.toml")
    assert measured(workspace.open_job) == ["d6"] and workspace.open_job.is_saved and not workspace.drafts


def test_readings_follow_a_die_that_is_cut_and_pasted_back_and_never_go_to_a_new_one(job_of):
    job = job_of('dice = ["d6", "d8"]')
    job.set_readings("d8", READINGS)
    with_red = 'version = 2\ndice = ["d6", {die = "d8", name = "red"}]'
    for text in (with_red, D6, with_red):
        job.edit(text)
    assert measured(job) == ["red"]
    job.edit(D6)
    job.edit('version = 2\ndice = ["d6", {die = "d8", size = 20}]')
    assert measured(job) == []


def test_readings_stay_with_the_second_of_two_unnamed_dice_when_the_first_goes(job_of):
    job = job_of('dice = [{die = "d6", size = 16}, {die = "d6", size = 20}]')
    job.set_readings("d6-2", READINGS)
    job.edit('version = 2\ndice = [{die = "d6", size = 20}]')
    assert measured(job) == ["d6"]


def test_cleared_rolls_can_still_be_reached_after_another_job_was_open(workspace, job_of):
    job, logs = job_of('dice = ["d12"]'), workspace.logs
    for text in ("1 2 3", ""):
        logs.in_view.push(RollLog(text, job=job.id, own_dice=("d12",)))
    cleared = logs.id_in_view
    job_of('dice = ["d4"]')
    assert workspace.drafts == [job]
    workspace.resume(job.id)
    logs.show("another")
    assert cleared in logs.others(workspace.other_jobs)


def test_a_tab_that_still_shows_the_last_job_acts_on_that_job(studio, folder):
    shown = studio.edit(changes={"size": 20}).json()["job"]
    studio.act("new", dice=[{"die": "d6"}])
    before = studio.state
    studio.act("readings", job=shown, die="d6", readings={"across": {"1-6": "20"}}).raise_for_status()
    studio.act("typedText", job=shown, text="# mine").raise_for_status()
    studio.act("save", job=shown).raise_for_status()
    studio.act("step", job=shown, by=-1).raise_for_status()
    art = studio.upload("asset", "square.svg", SQUARE, job=shown).json()
    assert studio.state == before and "size = 20" in (folder / "job.toml").read_text()
    studio.act("resume", job=shown)
    state = studio.edit(die="d6", faces=["6"], changes={"art": art}).json()
    (die,) = state["design"]["dice"]
    assert (state["typedText"], die["readings"]["across"], die["problems"]) == ("# mine", {"1-6": "20"}, [])


def test_typed_text_that_is_refused_is_still_there(studio):
    studio.act("typedText", text="# mine")
    assert studio.edit("text", text="#" * 1_000_001).status_code == 422
    assert studio.state["typedText"] == "# mine"


def test_every_zip_that_is_shared_can_be_opened_and_holds_no_path_of_this_computer(studio, folder):
    (folder / "art").mkdir()
    (folder / "art/logo.svg").write_text(SQUARE)
    for name in ((folder / "art/logo.svg").as_posix(), "../dice/art/logo.svg"):
        studio.act("open", file="job.toml")
        studio.edit("text", text=LOGO.replace("art/logo.svg", name))
        shared = studio.http.get("/api/bundle").content
        assert unzipped(shared) == {"job.toml": LOGO.encode(), "art/logo.svg": SQUARE.encode()}
        assert studio.upload("job", "job.zip", shared).json()["design"]["dice"][0]["problems"] == []
    studio.edit("text", text="dice = [")
    assert studio.http.get("/api/bundle").status_code == 422


def test_the_maker_is_told_of_kept_work_that_cannot_be_read(folder):
    with Server(folder, "job.toml") as studio:
        studio.edit(changes={"size": 20})
    (kept,) = folder.with_name("dice-state").rglob("job.json")
    kept.write_text("{")
    with Server(folder) as studio:
        assert f"It is kept as {next(kept.parent.glob('job.unread-*'))}." in studio.state["remark"]


def test_a_job_is_not_saved_until_a_missing_file_that_was_dropped_is_in_its_folder(workspace, folder):
    (folder / "logo.toml").write_text(LOGO)
    workspace.open_file("logo.toml")
    job = workspace.open_job
    assert job.is_saved
    job.add_missing_file(Path("art/logo.svg"), b"dropped")
    workspace.open_file("job.toml")
    assert workspace.drafts == [job] and picture_of(job) == b"dropped"
    job.save()
    assert job.is_saved and (folder / "art/logo.svg").read_bytes() == b"dropped"


def test_discarding_an_edit_keeps_the_readings_of_a_saved_job(workspace, folder):
    (folder / "a.toml").write_text(D6)
    workspace.open_file("a.toml")
    workspace.open_job.set_readings("d6", READINGS)
    workspace.open_job.edit(D6 + "size = 18\n")
    workspace.open_file("job.toml")
    workspace.discard(workspace.drafts[0].id)
    assert not workspace.drafts
    workspace.open_file("a.toml")
    assert workspace.open_job.text == D6 and measured(workspace.open_job) == ["d6"]


def test_a_half_copied_die_is_there_at_the_next_start(folder):
    copied = {"6 4": ["1", "", "6"]}
    with Server(folder, "job.toml") as first:
        first.act("copied", die="d6", copied=copied)
    with Server(folder, "job.toml") as second:
        assert [die["copied"] for die in second.design["dice"] if die["copied"]] == [copied]


def test_another_dies_layout_file_is_refused_and_changes_nothing(studio):
    before = studio.state["text"]
    answer = studio.upload(
        "job", "mine.toml", b'version = 1\nshape = "tetrahedron"\nfaces = [1, 2, 3, 4]', die="d6"
    )
    assert "does not suit d6" in answer.text and "tetrahedron" in answer.text
    assert studio.state["text"] == before


def test_saving_keeps_a_link_and_a_files_permissions(workspace, folder):
    (real := folder / "real.toml").write_text(D6)
    real.chmod(0o600)
    (folder / "link.toml").symlink_to(real)
    workspace.open_file("link.toml")
    workspace.open_job.edit(larger := D6 + "size = 18\n")
    workspace.open_job.save()
    assert (folder / "link.toml").is_symlink() and real.read_text() == larger
    assert real.stat().st_mode & 0o777 == 0o600
    real.chmod(0o400)
    workspace.open_job.edit(D6)
    with pytest.raises(InputError, match="is read-only"):
        workspace.open_job.save()
    assert real.read_text() == larger
