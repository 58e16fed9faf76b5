"""What the page may ask to change. An edit changes the job's text, and an action anything else.

A `die` is always a die's id.
"""

from typing import Literal, TypeAlias

from fab._studio.wire.common import Changes, Message, Values
from fab._studio.wire.records import Copied, Readings, RollLog


class _Edit(Message, tag_field="edit", kw_only=True):
    """`job` is the job that was in view. Quick edits of one `gesture`, as from a slider, are undone together.
    The preview of the die `inView` is begun at once.
    """

    job: str | None = None
    gesture: str = ""
    in_view: str | None = None


class SetOptions(_Edit, tag="set"):
    """Change settings of the set or of one `die`, or of some `faces` of either. Null resets one.

    With `forRoute`, even a setting of the design is changed for the chosen route alone.
    """

    changes: Changes
    die: str | None = None
    faces: list[str] | None = None
    for_route: bool = False


class ApplyRemedy(_Edit, tag="remedy"):
    """Make a remedy's changes hold for these `dice`, or with none, for all of them."""

    changes: Changes
    dice: list[str] = []


class MoveFace(_Edit, tag="moveFace"):
    """Move the settings of a `face` of the set or of one `die` to another face. With no `to`, remove them."""

    face: str
    die: str | None = None
    to: str | None = None


class AddDice(_Edit, tag="add"):
    """Add dice, each as its table in a job file."""

    dice: list[Values]


class DuplicateDie(_Edit, tag="duplicate"):
    die: str


class RenameDie(_Edit, tag="rename"):
    die: str
    name: str


class RemoveDie(_Edit, tag="remove"):
    die: str


class NumberDie(_Edit, tag="number"):
    """Give a die its own numbering. `faces` has the value on each face, in the shape's order."""

    die: str
    faces: list[str]


class ReplaceText(_Edit, tag="text"):
    text: str


EditOfTables: TypeAlias = (
    SetOptions | ApplyRemedy | MoveFace | AddDice | DuplicateDie | RenameDie | RemoveDie | NumberDie
)
Edit: TypeAlias = EditOfTables | ReplaceText


class _Action(Message, tag_field="action", kw_only=True):
    """`job` is the job to act on, which by default is the open one."""

    job: str | None = None


class Step(_Action, tag="step"):
    """Undo (-1) or redo (1) in the design, in one `log` of rolls, or in one `die`'s readings."""

    by: Literal[-1, 1]
    of: Literal["design", "rolls", "readings"] = "design"
    die: str = ""
    log: str | None = None


class Save(_Action, tag="save"):
    """Write the job, under a new `name` if one is given."""

    name: str = ""


class OpenFile(_Action, tag="open"):
    """Open a job file or a shared zip in the studio's folder, with any unsaved work on it."""

    file: str


class OpenExample(_Action, tag="example"):
    name: str


class NewJob(_Action, tag="new"):
    """Start a job of these dice, each as its table in a job file."""

    dice: list[Values]


class OpenDraft(_Action, tag="resume"):
    """Open the `job` that was left unsaved."""


class DiscardDraft(_Action, tag="discard"):
    """Delete the unsaved work on `job`."""


class SettleConflict(_Action, tag="settle"):
    """Keep the studio's text of the job, or take the file's."""

    keep_mine: bool


class KeepTypedText(_Action, tag="typedText"):
    """Keep what has been typed into the editor of the job's file, or with null, forget it."""

    text: str | None


class SetRolls(_Action, tag="rolls"):
    """Change the `log` with this id, or else the one in view. A new id starts a log."""

    rolls: RollLog
    log: str | None = None
    gesture: str = ""


class ShowLog(_Action, tag="log"):
    log: str


class SetReadings(_Action, tag="readings"):
    die: str
    readings: Readings
    gesture: str = ""


class KeepCopied(_Action, tag="copied"):
    """Keep the numbers that have been typed so far in copying a real die."""

    die: str
    copied: Copied


Action: TypeAlias = (
    Step
    | Save
    | OpenFile
    | OpenExample
    | NewJob
    | OpenDraft
    | DiscardDraft
    | SettleConflict
    | KeepTypedText
    | SetRolls
    | ShowLog
    | SetReadings
    | KeepCopied
)
