"""`go_first`: dice that settle the order of play in one roll, and a job file that builds them."""

import math
from dataclasses import dataclass
from pathlib import Path

from fab._base.errors import InputError, about_option
from fab._base.findings import Finding
from fab._base.kinds import whole_number
from fab._base.results import Display, Result
from fab._base.writing import write_output
from fab._job.job import VERSION, Job
from fab._job.sources import job_output_path
from fab._numbering.go_first import SIDES, go_first_dice, order_counts

_COLOURS = ("red", "blue", "green", "purple")


@dataclass(frozen=True)
class GoFirstDie:
    """One player's die. Its fields are the entries of its table in a job."""

    die: str
    name: str
    values: tuple[int, ...]
    colour: str


@dataclass(frozen=True)
class GoFirstDice(Result):
    """A die for each player. Each of the `orders` of play comes up in so many `ways` of the `outcomes`."""

    dice: tuple[GoFirstDie, ...]
    orders: int
    ways: int
    outcomes: int
    file: Path | None = None
    findings: tuple[Finding, ...] = ()

    def _display(self) -> Display:
        rows = [(die.name, " ".join(map(str, die.values))) for die in self.dice]
        return Display(("die", "values"), rows, findings=self.findings)


def go_first(players: int = 4, *, output: str | Path | None = None) -> GoFirstDice:
    """Find a die for each of two to four players, so that no roll is a tie and every order is equally likely.

    That also holds for any fewer of the dice. `output` gets a job file that builds them.
    """
    with about_option("players"):
        if (count := whole_number(players)) not in SIDES:
            raise InputError(f"dicefab finds sets for {min(SIDES)} to {max(SIDES)} players, not {count}.")
    path = None if output is None else job_output_path(output)
    found = go_first_dice(count)
    dice = tuple(
        GoFirstDie(f"d{len(values)}", f"go-first-{number}", tuple(values), colour)
        for number, (values, colour) in enumerate(zip(found, _COLOURS, strict=False), 1)
    )
    orders = order_counts(found)
    findings = write_output(path, _job_text(dice).encode()) if path else ()
    return GoFirstDice(
        dice, len(orders), min(orders.values()), math.prod(map(len, found)), path, tuple(findings)
    )


def _job_text(dice: tuple[GoFirstDie, ...]) -> str:
    from fab._job.job_writer import Commented, job_text

    about = ["Go First dice: each player rolls one, and the highest goes first. No roll is a tie."]
    return job_text(Job({"version": Commented(VERSION, about), "dice": list(map(vars, dice))}))
