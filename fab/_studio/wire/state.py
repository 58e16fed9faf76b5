"""The studio's whole state, from which the page draws itself."""

from typing import Literal

from fab._studio.wire.common import Message, Note, Values
from fab._studio.wire.records import Copied, Readings, RollLog, Solved


class Steps(Message):
    """Which ways a history can be walked."""

    can_undo: bool
    can_redo: bool


class FaceTable(Message):
    """Settings for the faces called `name`: a value, or "highest" or "lowest"."""

    scope: Literal["set", "die"]
    name: str
    settings: Values


class Faces(Message):
    """A die's faces, which are known even if it cannot be made. Each goes by its value.

    `values` are lowest first. `own` has what the die sets for each, and `shared` the other tables that reach
    it, the weakest first. `ranks` says which values are its highest and its lowest.
    """

    values: list[str]
    own: dict[str, Values]
    shared: dict[str, list[FaceTable]]
    ranks: dict[str, str]


class Search(Message):
    """A result of the solver. It `fits` unless the die's shape or values have changed since."""

    solved: Solved
    fits: bool


class DieState(Message):
    """One die. Its `id` stays when it is renamed. `key` changes whenever the die would, and is null while its
    settings rule it out. `onRoute` lists its settings that hold for the chosen route alone. `solving` names
    the task of a search that still runs.
    """

    id: str
    name: str
    die: str
    key: str | None
    is_exported: bool
    settings: Values
    on_route: list[str]
    faces: Faces
    problems: list[Note]
    findings: list[Note]
    readings: Readings
    readings_steps: Steps
    searches: list[Search]
    copied: Copied
    solving: str | None


class DesignState(Message):
    """What the job's text means. `faces` has what is set for a face on every die. If the text cannot be read
    at all, there are no `dice`, and `problems` says why.
    """

    settings: Values
    on_route: list[str]
    faces: dict[str, Values]
    route: str | None
    problems: list[Note]
    dice: list[DieState]


class OtherLog(Message):
    """A log of rolls that is not in view, and how its text starts."""

    id: str
    die: str
    own_dice: tuple[str, ...]
    start: str


class State(Message):
    """`job` is the open job's id, and `file` its name in the folder, or "" if it was never saved.

    `typedText` was typed into the editor of its file, and not yet applied. It is stale if the job has changed
    since. `remark` says what was left out as the job opened. `awaitedFiles` are those that it names and
    lacks, without their folders. `rolls` is the log in view, which has the id `log`. A later state has a
    greater `revision`.
    """

    revision: int
    job: str
    title: str
    file: str
    folder: str
    is_saved: bool
    is_edited: bool
    conflict: str
    remark: str
    steps: Steps
    text: str
    typed_text: str | None
    is_typed_text_stale: bool
    design: DesignState
    awaited_files: list[str]
    log: str
    rolls: RollLog
    rolls_steps: Steps
    other_logs: list[OtherLog]
