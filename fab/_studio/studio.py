"""What the endpoints share: the maker's work, the engine, the tasks and the previews."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from fab._base.errors import InputError
from fab._job.die_job import DieJob
from fab._job.resolving import SetJob, resolve
from fab._studio.edits import apply_edit
from fab._studio.engine import Engine
from fab._studio.messages import sendable
from fab._studio.model_shapes import ShapeNotLoaded
from fab._studio.open_job import OpenJob
from fab._studio.preview_cache import PreviewCache
from fab._studio.preview_key import preview_key
from fab._studio.state import design_state, refuse_die
from fab._studio.tasks import Task, Tasks
from fab._studio.wire.common import WithMeshes
from fab._studio.wire.edits import Edit
from fab._studio.wire.previews import Built
from fab._studio.wire.records import Solved, SolverRules
from fab._studio.wire.state import OtherLog, State
from fab._studio.worker import numbering, previews
from fab._studio.workspace import Workspace

_LOG_START = 40  # letters, by which a maker can tell two logs of one die apart


class Studio:
    """One running studio. Its methods do the work behind the endpoints. A `die_id` is of the open job."""

    def __init__(self, workspace: Workspace, engine: Engine) -> None:
        self.workspace, self.engine = workspace, engine
        self.tasks, self.previews = Tasks(), PreviewCache()
        self.remarks: dict[str, str] = {}  # by job id, until that job is next edited
        self._searches: dict[tuple[str, str], Task] = {}  # by job id and die id
        self._ahead: asyncio.Task[None] | None = None
        self._revision = 0
        self.quitting = asyncio.Event()

    @property
    def open_job(self) -> OpenJob:
        return self.workspace.open_job

    def state(self) -> State:
        """Look for outside changes to the job's file, and return the state for the page."""
        job, logs = self.open_job, self.workspace.logs
        job.notice_outside_edit()
        self._revision += 1
        solving = {
            die_id: task.name
            for (job_id, die_id), task in self._searches.items()
            if job_id == job.id and task.is_running
        }
        return State(
            revision=self._revision,
            job=job.id,
            title=job.stored.title,
            file=job.stored.file,
            folder=sendable(job.home.name or str(job.home)),
            is_saved=job.is_saved,
            is_edited=job.is_edited,
            conflict=sendable(job.conflict),
            remark=self.remarks.get(job.id, ""),
            steps=job.stored.history.can_move,
            text=job.text,
            typed_text=job.stored.typed_text,
            is_typed_text_stale=job.stored.typed_text is not None and job.stored.typed_over != job.text,
            design=design_state(job, solving),
            awaited_files=[sendable(path.name) for path in job.file_store.awaited(job.named_files())],
            log=logs.id_in_view,
            rolls=logs.in_view.current,
            rolls_steps=logs.in_view.can_move,
            other_logs=[
                OtherLog(key, log.die, log.own_dice if log.job == job.id else (), log.text[:_LOG_START])
                for key, log in logs.others(self.workspace.other_jobs).items()
            ],
        )

    async def edit(self, edit: Edit) -> None:
        """Apply an edit to the job that it was made in, first loading any model that it depends on."""
        job = self.workspace.find(edit.job)
        job.notice_outside_edit()
        while True:
            try:
                apply_edit(job, edit)
                break
            except ShapeNotLoaded as unread:  # a die's faces depend on its shape
                await job.model_shapes.load(unread.die, self.engine)
        self.remarks.pop(job.id, None)

    def die(self, die_id: str) -> DieJob:
        """Return a die with its files located, or refuse it if its settings rule it out."""
        located = self.open_job.file_store.located(self.open_job.find_die(die_id)[1])
        with suppress(ShapeNotLoaded):
            refuse_die(self.open_job.model_shapes.with_shape(located))
        return located

    async def load_and_check(self, die: DieJob, is_wanted: Callable[[], bool] = lambda: True) -> DieJob:
        """Load a located die's model if it has one, refuse the die if that rules it out, and return it."""
        shapes = self.open_job.model_shapes
        await shapes.load(die, self.engine, is_wanted)
        refuse_die(shapes.with_shape(die))
        return die

    def set_job(self) -> SetJob:
        """Return the whole set as `build` would read it from the saved file, with its files located."""
        job, file = resolve(self.open_job.job), self.open_job.stored.file
        left_out, dice = job.chosen().left_out, []
        for die in job.dice:
            try:
                dice.append(self.open_job.file_store.located(die))
            except InputError:
                if die.name not in left_out:
                    raise
                dice.append(DieJob(die.name, "", {"only": die.entries["only"]}))  # holds its place
        return replace(job, job=replace(job.job, file=Path(file) if file else None), dice=tuple(dice))

    async def preview(self, die_id: str) -> WithMeshes[Built]:
        """Return a die's preview. Its build is given up if it takes long and the die changes meanwhile."""
        key = preview_key(die := self.die(die_id))
        is_wanted = partial(self.is_current, die_id, key)

        async def build() -> WithMeshes[Built]:
            await self.load_and_check(die, is_wanted)
            return await self.engine.ask(previews.preview, die, key, is_wanted=is_wanted)

        return await self.previews.get(key, build)

    def is_current(self, die_id: str, key: str) -> bool:
        """Return whether the open job still has this die, with this preview key."""
        try:
            return preview_key(self.die(die_id)) == key
        except InputError:
            return False

    def build_ahead(self, die_id: str) -> None:
        """Start a die's preview in the background, unless an earlier such build is still running."""

        async def build() -> None:
            with suppress(Exception):  # the page hears of any problem when it asks
                await self.preview(die_id)

        if self._ahead is None or self._ahead.done():
            self._ahead = asyncio.create_task(build())

    def start_search(self, die_id: str, rules: SolverRules) -> str:
        """Start the solver on a die, and return its task's name. What it finds is kept with the job."""
        job, task = self.open_job, Task(numbering.solve, self.die(die_id), rules)

        def keep(solved: Solved) -> None:
            if job.id in self.workspace.jobs:  # it may have been discarded meanwhile
                job.add_search(die_id, solved)

        self.tasks.add(task)
        task.on_result(keep)
        self._searches[job.id, die_id] = task
        job.stored.must_be_kept = True
        return task.name

    def close(self) -> None:
        self.tasks.close()
