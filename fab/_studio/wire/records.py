"""What a maker enters or finds besides the design. These are also stored, so a field may only be added."""

from typing import Literal, TypeAlias

from fab._studio.wire.common import Message


class RollLog(Message):
    """Real rolls, the die that they are of, and how to read them.

    `die` is written as in a game, such as 2d6, or is empty if the log must say. `ownDice` are ids of dice in
    the job `job`, and win over `die` for as long as that job has them.
    """

    text: str = ""
    die: str = ""
    job: str = ""
    own_dice: tuple[str, ...] = ()
    read_as: str = ""
    column: str = ""
    sheet: str = ""
    each: bool = False
    one_die: bool = False


# The numbers typed so far from a die in the hand, one for each outcome, under the page's key for its shape.
Copied: TypeAlias = dict[str, list[str]]


class Readings(Message):
    """One die's calliper readings as typed, by the key of each gauge. `error` is in millimetres."""

    across: dict[str, str] = {}
    units: Literal["mm", "in"] = "mm"
    error: str = "0.01"


class Evenness(Message):
    """How even one family of sums is. `miss` is the total by which they miss their ideals.

    `score` is 1 if they miss nothing, and 0 if they miss as much as a shuffled die's. `isBest` means that no
    numbering could bring any sum nearer.
    """

    miss: float
    score: float
    is_best: bool


class Protection(Message):
    """The most that a shift and a squash move the mean roll, and any one value's chance as a share of it.

    `shift` is in mm, on a die `size` mm across, and `squash` in percent. It `isThrown` if either was too
    large to be estimated.
    """

    shift_mean: float
    shift_value: float
    squash_mean: float
    squash_value: float
    size: float
    shift: float
    squash: float
    is_thrown: bool


class SolverRules(Message):
    """The options of `layout solve`, as typed. `apart` has pairs such as "6,9". An empty flaw is usual."""

    opposite: str = "any"
    require: str = ""
    minimise: str = ""
    min_gap: str = "0"
    apart: tuple[str, ...] = ()
    seed: int = 1
    time_limit: str = "30"
    shift: str = ""
    squash: str = ""


class Solved(Message, tag="solve", tag_field="task"):
    """What one search found on a `shape`. `faces` has each face's value, or none if it found no numbering."""

    rules: SolverRules
    shape: str
    status: Literal["optimal", "best-found", "infeasible", "unknown"]
    faces: list[str]
    evenness: dict[str, Evenness]
    protection: Protection | None = None
