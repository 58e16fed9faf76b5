"""Each address that the page asks for."""

import asyncio
from functools import partial
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route

from fab._base.errors import InputError
from fab._base.json_form import to_json
from fab._base.kinds import Count, whole_number
from fab._commands.go_first import go_first
from fab._job.file_kinds import FontName
from fab._job.resolving import route_of
from fab._marking.fonts.files import FONT_SUFFIXES, FontSource
from fab._report.comparison import MOST_COMPARED
from fab._studio import catalogue, folders
from fab._studio.actions import act
from fab._studio.job_archives import NamedFile
from fab._studio.job_files import jobs_in, toml_kind
from fab._studio.messages import sendable, shown_problems
from fab._studio.preview_key import preview_key
from fab._studio.routing import ENDPOINTS, Download, endpoint
from fab._studio.sharing import open_copy, shared_zip
from fab._studio.studio import Studio
from fab._studio.tasks import RESULT_FILE, Task
from fab._studio.wire import queries, tasks
from fab._studio.wire.catalogue import Catalogue, Draft, FontOffer, Jobs, PictureSample, ShapeOffer, Symbols
from fab._studio.wire.common import Sketch, Values, WithMeshes
from fab._studio.wire.contests import Contests
from fab._studio.wire.edits import Action, Edit, SetOptions
from fab._studio.wire.previews import Built, MouldBoxes, Toolpaths
from fab._studio.wire.state import State
from fab._studio.wire.verdicts import Judged, Measured
from fab._studio.worker import (
    callipers,
    contests,
    exporting,
    models,
    numbering,
    previews,
    rolls,
    samples,
    sheets,
    toolpaths,
)
from fab._studio.worker.file_checks import check_file, check_layout, harmless_name

PAGE = Path(__file__).with_name("page")

# Said here, since some Windows registries give a wrong type for a script.
_PAGE_FILES = {"studio.js": "text/javascript", "studio.css": "text/css", "icon.svg": "image/svg+xml"}
_UPLOAD_FOLDERS = {"font": "fonts", "art": "art", "shape": "shapes", "layout": "layouts"}
_MOST_IN_A_SUM = 20  # of each die
_HANDOVER_SECONDS = 0.001  # lets the engine start on a die while the state is worked out and drawn


def application(studio: Studio) -> Starlette:
    """Return the web application: the page, and every endpoint."""
    page = [Route("/", _index), Route("/page/{name}", _page_file)]
    return Starlette(routes=[*page, *(each.route(studio) for each in ENDPOINTS)])


async def _index(request: Request) -> Response:
    """Return the studio's page, with the token in the addresses of its script and its styles."""
    page = (PAGE / "index.html").read_text(encoding="utf-8")
    return HTMLResponse(page.replace("{token}", quote(request.query_params.get("token", ""))))


async def _page_file(request: Request) -> Response:
    """Return the page's script, its styles or its icon."""
    if (name := request.path_params["name"]) not in _PAGE_FILES:
        return Response(status_code=404)
    return FileResponse(PAGE / name, media_type=_PAGE_FILES[name])


@endpoint("get", "state")
async def _state(studio: Studio) -> State:
    return studio.state()


@endpoint("post", "edit")
async def _edit(studio: Studio, asked: Edit) -> State:
    await studio.edit(asked)
    if asked.in_view:
        studio.build_ahead(asked.in_view)
        await asyncio.sleep(_HANDOVER_SECONDS)
    return studio.state()


@endpoint("post", "action")
async def _action(studio: Studio, asked: Action) -> State:
    await act(studio, asked)
    return studio.state()


@endpoint("get", "catalogue")
async def _catalogue(studio: Studio) -> Catalogue:
    return catalogue.catalogue()


@endpoint("get", "shapes")
async def _shapes(studio: Studio) -> list[ShapeOffer]:
    return await studio.engine.ask(catalogue.shapes)


@endpoint("get", "fonts")
async def _fonts(studio: Studio) -> list[FontOffer]:
    return await studio.engine.ask(catalogue.fonts)


@endpoint("get", "jobs")
async def _jobs(studio: Studio) -> Jobs:
    drafts = [
        Draft(job.id, job.stored.title, [die.name for die in job.dice.values()], job.stored.changed_at)
        for job in studio.workspace.drafts
    ]
    return Jobs(jobs_in(studio.workspace.home), drafts)


@endpoint("get", "font-sample")
async def _font_sample(studio: Studio, asked: queries.Named) -> Sketch:
    font = FontName().read(asked.name)
    if isinstance(font, FontSource):
        font = FontSource(studio.open_job.file_store.find(font.path), font.index)
    return await studio.engine.ask(samples.font_sample, font)


@endpoint("get", "picture-sample")
async def _picture_sample(studio: Studio, asked: queries.OfPicture) -> PictureSample:
    path = studio.open_job.file_store.find(Path(asked.name))
    return await studio.engine.ask(samples.picture_sample, path, asked.invert)


@endpoint("get", "symbols")
async def _symbols(studio: Studio, asked: queries.SymbolSearch) -> Symbols:
    return await studio.engine.ask(samples.symbol_samples, asked.search, studio.die(asked.die), asked.face)


@endpoint("get", "preview")
async def _preview(studio: Studio, asked: queries.OfDie) -> WithMeshes[Built]:
    return await studio.preview(asked.die)


@endpoint("get", "example")
async def _example(studio: Studio, asked: queries.Named) -> WithMeshes[Built]:
    """Return the die that is pictured for an example job."""
    catalogue.check_example(asked.name)
    build = partial(studio.engine.ask, previews.preview, catalogue.example_die(asked.name))
    return await studio.previews.get(f"example {asked.name}", build)


@endpoint("get", "moulds")
async def _moulds(studio: Studio) -> WithMeshes[MouldBoxes]:
    """Return the mould boxes for the dice that an export would hold."""
    text, dice = studio.open_job.text, studio.set_job().chosen().dice
    if dice[0].settings.mould == "none":
        raise InputError("This set has no mould. Choose Casting under Export.")
    return await studio.engine.ask(previews.moulds, dice, is_wanted=lambda: studio.open_job.text == text)


@endpoint("get", "toolpaths")
async def _toolpaths(studio: Studio, asked: queries.OfDie) -> Toolpaths:
    key = preview_key(die := studio.die(asked.die))
    is_wanted = partial(studio.is_current, asked.die, key)
    try:
        await studio.load_and_check(die, is_wanted)
        if die.settings.tool is None:
            raise InputError("This die has no cutter. Choose CNC mill under Export.", option="tool")
        return await studio.engine.ask(toolpaths.toolpaths, die, key, is_wanted=is_wanted)
    except InputError as error:
        return Toolpaths(key, None, shown_problems(error))


@endpoint("get", "measured")
async def _measured(studio: Studio, asked: queries.OfDie) -> Measured:
    """Return the verdict on a die's calliper readings."""
    readings = studio.open_job.readings(asked.die).current
    die = await studio.load_and_check(studio.die(asked.die))
    return await studio.engine.ask(callipers.judge_readings, die, readings)


@endpoint("get", "rolls")
async def _rolls(studio: Studio) -> Judged:
    """Return the verdict on the rolls."""
    log, job = studio.workspace.logs.in_view.current, studio.open_job
    are_here = log.job == job.id and set(log.own_dice) <= job.dice.keys()
    dice = tuple(map(studio.die, log.own_dice)) if are_here else ()
    return await studio.engine.ask(rolls.judge_rolls, log, dice)


@endpoint("get", "contests")
async def _contests(studio: Studio, asked: queries.OfContests) -> Contests:
    dice = [await studio.load_and_check(studio.die(die)) for die in asked.dice.split(",")[:MOST_COMPARED]]
    counts = [Count(0, _MOST_IN_A_SUM).read(count) for count in asked.counts.split(",")]
    return await studio.engine.ask(contests.contests, list(zip(dice, counts, strict=False)))


@endpoint("get", "go-first")
async def _go_first(studio: Studio, asked: queries.OfPlayers) -> list[Values]:
    """Return the table of each Go First die."""
    return [to_json(die) for die in go_first(whole_number(asked.players)).dice]


@endpoint("get", "numbering")
async def _numbering(studio: Studio, asked: queries.OfNumbering) -> Download:
    die = studio.die(asked.die)
    content = await studio.engine.ask(numbering.numbering_file, die, asked.suffix)
    return Download(f"{die.name}-numbering{asked.suffix}", content)


@endpoint("get", "bundle")
async def _bundle(studio: Studio) -> Download:
    """Return the open job and the files that it uses, as a zip."""
    return Download(f"{studio.open_job.stored.title}.zip", await shared_zip(studio.open_job, studio.engine))


@endpoint("upload", "job")
async def _upload_job(studio: Studio, asked: queries.Upload, content: bytes) -> State:
    """Open a copy of a job file, a sheet or a shared zip. A layout file becomes the numbering of the die in
    view, if it suits that.
    """
    if asked.name.lower().endswith(".toml") and toml_kind(content) == "layout":
        job = studio.workspace.find(asked.job)
        if asked.die:
            _, die = job.find_die(asked.die)
            await studio.engine.ask(check_layout, asked.name, content, job.file_store.located(die))
        layout = await _keep_upload(studio, asked, NamedFile("layout", content))
        await studio.edit(SetOptions({"layout": layout}, asked.die, job=job.id))
    else:
        await open_copy(studio, asked.name, content)
    return studio.state()


@endpoint("upload", "is-sheet")
async def _is_sheet(studio: Studio, asked: queries.Named, content: bytes) -> bool:
    """Return whether a spreadsheet describes dice."""
    return await studio.engine.ask(sheets.is_sheet_of_dice, asked.name, content)


@endpoint("upload", "missing")
async def _upload_missing(studio: Studio, asked: queries.Upload, content: bytes) -> State:
    """Keep a file that the job names and lacks, under the name that the job gives it."""
    job = studio.workspace.find(asked.job)
    named = {
        path: key for path, key in job.named_files().items() if path.name.casefold() == asked.name.casefold()
    }
    for path in job.file_store.awaited(named):
        await studio.engine.ask(check_file, asked.name, NamedFile(named[path], content))
        if harmless_name(path.name, named[path]) != path.name:
            raise InputError(
                f"a file cannot be kept under the name {path.name}. Choose it in its setting instead."
            )
        job.add_missing_file(path, content)
    return studio.state()


@endpoint("upload", "asset")
async def _upload_asset(studio: Studio, asked: queries.Upload, content: bytes) -> str:
    """Keep a font or a picture, and return the name by which the job can use it."""
    option = "font" if PurePosixPath(asked.name).suffix.lower() in FONT_SUFFIXES else "art"
    return await _keep_upload(studio, asked, NamedFile(option, content))


@endpoint("upload", "shape")
async def _upload_shape(studio: Studio, asked: queries.Upload, content: bytes) -> str:
    """Keep a model as a die's shape, and return the name by which the job can use it."""
    return await _keep_upload(studio, asked, NamedFile("shape", content))


async def _keep_upload(studio: Studio, asked: queries.Upload, file: NamedFile) -> str:
    """Check an uploaded file, store it with its job, and return its name there."""
    job = studio.workspace.find(asked.job)
    await studio.engine.ask(check_file, asked.name, file)
    return job.file_store.add(_UPLOAD_FOLDERS[file.option], asked.name, file.content)


@endpoint("upload", "rolls")
async def _upload_rolls(studio: Studio, asked: queries.Named, content: bytes) -> str:
    """Return the text of a roll log. Nothing is kept until the page says what to do with it."""
    return await studio.engine.ask(rolls.read_log, asked.name, content)


@endpoint("upload", "readings")
async def _upload_readings(studio: Studio, asked: queries.Upload, content: bytes) -> dict[str, str]:
    """Return a die's readings in a file, as each gauge's length in millimetres."""
    die = await studio.load_and_check(studio.die(asked.die))
    return await studio.engine.ask(callipers.readings_in, die, asked.name, content)


@endpoint("upload", "check")
async def _upload_to_check(studio: Studio, asked: tasks.CheckModel, content: bytes) -> str:
    """Start the task of judging a model, and return its name."""
    page = f"{PurePosixPath(asked.name).stem}-check.html"
    job = studio.set_job() if asked.is_of_job else None
    return studio.tasks.add(Task(models.check_model, asked, job, content, file_name=page))


@endpoint("upload", "throw")
async def _upload_to_throw(studio: Studio, asked: tasks.ThrowModel, content: bytes) -> str:
    """Start the task of throwing a model, and return its name."""
    job = studio.set_job() if asked.is_of_job else None
    return studio.tasks.add(Task(models.throw_model, asked, job, content))


@endpoint("post", "start-task")
async def _start_task(studio: Studio, asked: tasks.StartTask) -> str:
    """Start some long work, and return its task's name."""
    match asked:
        case tasks.Export():
            name = f"{studio.open_job.stored.title}-{route_of(studio.open_job.job) or 'files'}.zip"
            return studio.tasks.add(Task(exporting.export, studio.set_job(), file_name=name))
        case tasks.Compare():
            return studio.tasks.add(Task(numbering.compare_layouts, studio.die(asked.die), asked))
        case tasks.Solve():
            return studio.start_search(asked.die, asked.rules)
        case tasks.FindSicherman():
            return studio.tasks.add(Task(numbering.find_sicherman, asked))
        case tasks.ThrowBlank():
            return studio.tasks.add(Task(models.throw_blank, studio.die(asked.die), asked))


@endpoint("get", "task")
async def _task_status(studio: Studio, asked: queries.OfTask) -> tasks.TaskStatus:
    return studio.tasks.find(asked.task).status()


@endpoint("post", "end-task")
async def _end_task(studio: Studio, asked: tasks.EndTask) -> None:
    if asked.how == "keepBest":
        studio.tasks.find(asked.task).interrupt()
    else:
        studio.tasks.discard(asked.task)


@endpoint("get", "task-file")
async def _task_file(studio: Studio, asked: queries.OfTask) -> Download:
    """Return the file that a finished task has left."""
    task = studio.tasks.find(asked.task)
    if not isinstance(task.status(), tasks.Done):
        raise InputError("That work has not finished.")
    return Download(task.file_name, task.folder / RESULT_FILE)


@endpoint("post", "show-folder")
async def _show_folder(studio: Studio, asked: queries.ShowFolder) -> str:
    """Open the studio's folder, or one with a finished export's files, and return its path."""
    folder = studio.workspace.home
    if asked.export:
        task = studio.tasks.find(asked.export)
        status = task.status()
        if not (isinstance(status, tasks.Done) and isinstance(status.result, tasks.Exported)):
            raise InputError("That export has not finished.")
        name = task.file_name.removesuffix(".zip")
        folder = folders.unpacked(task.folder / RESULT_FILE, name, folder, task.unpacked_to)
        task.unpacked_to = folder
    await asyncio.to_thread(folders.show, folder)
    return sendable(str(folder))


@endpoint("post", "quit")
async def _quit(studio: Studio, asked: queries.Quit) -> bool:
    """Stop the studio, unless long work is running and is to be spared. Return whether it stops."""
    if studio.tasks.is_busy and not asked.even_if_busy:
        return False
    studio.quitting.set()
    return True


@endpoint("get", "task-meshes")
async def _task_meshes(studio: Studio, asked: queries.OfTask) -> WithMeshes[None]:
    """Return the meshes that the finished check of a model has left."""
    return WithMeshes((studio.tasks.find(asked.task).folder / RESULT_FILE).read_bytes())
