"""`dicefab rolls`."""

import argparse
from typing import TYPE_CHECKING

from fab._base.units import value_text
from fab._cli.flags import Joined
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._mass.bias.power import SIGNIFICANCE

if TYPE_CHECKING:
    from fab._measure.rolls.results import Rolls

EXAMPLES = (
    "dicefab rolls log.txt --die d20",
    "dicefab rolls totals.xlsx --die 2d6",
    "dicefab rolls log.txt --die dice.toml --only d12",
    "dicefab rolls tally.csv --as counts",
    "dicefab rolls game.csv --column blue",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="rolls or their counts: text, CSV, XLSX, ODS or a pasted chat"
    )
    parser.add_argument(
        "--die",
        metavar="DIE",
        help="such as d20, 2d6 or 4dF, or a job or layout file [guessed from the rolls]",
    )
    parser.add_argument(
        "--only", action=Joined, metavar="NAME,...", help="which die of the job; several are added up"
    )
    parser.add_argument("--layout", metavar="NAME|FILE", help="how the die is numbered, to find its flaw")
    parser.add_argument("--as", dest="read_as", metavar="list|counts", help="what it holds, where in doubt")
    parser.add_argument(
        "--column",
        action=Joined,
        metavar="NAME|N",
        help="the columns to read, by heading or place: blue, 2 or 2-5",
    )
    parser.add_argument("--sheet", metavar="NAME|N", help="the sheet to read, where there are several")
    parser.add_argument(
        "--each", action="store_true", help="judge each column, label or sheet as its own die"
    )
    parser.add_argument(
        "--one-die", action="store_true", help="take all the rolls for one die's, where in doubt"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from fab._commands.rolls import rolls  # loads scipy, which --help can do without

    options = ("die", "read_as", "column", "only", "layout", "sheet", "each", "one_die")
    result = rolls(args.file, **{option: getattr(args, option) for option in options})
    if args.json:
        print_json(result)
    elif result.dice:
        _print_several(result)
    else:
        _print_one(result)
    by_die = [(die.name, finding) for die in result.dice for finding in die.findings]
    print_findings([*by_die, *((args.file, finding) for finding in result.findings)])
    return 0


def _print_one(result: "Rolls") -> None:
    """Print one die's verdict, each value's count and share, and the chi-square test."""
    _print_verdict(result)
    print_table(
        ("value", "rolls", "share %", "fair %", "95 % interval"),
        (
            (
                value_text(each.value),
                str(each.count),
                f"{each.probability * 100:.2f}",
                f"{each.fair * 100:.2f}",
                " to ".join(f"{end * 100:.2f}" for end in each.interval),
            )
            for each in result.values
        ),
    )
    _print_source(result)
    print(
        f"{result.n} {result.die} rolls: chi-square {result.chi_square:.1f}, p = {_p_text(result.p_value)}."
    )


def _print_several(result: "Rolls") -> None:
    """Print the overall verdict, each die's own, and a table that compares the dice."""
    from fab._measure.rolls.summary import VERDICT_WORDS, overall

    print(wrapped(overall(result.dice)), end="\n\n")
    for die in result.dice:
        _print_verdict(die)
    print_table(
        ("name", "die", "rolls", "chi-square", "p alone", f"p among {len(result.dice)}", "verdict"),
        (
            (
                die.name,
                die.die,
                str(die.n),
                f"{die.chi_square:.1f}",
                *map(_p_text, (die.p_value, die.adjusted_p_value)),
                VERDICT_WORDS[die.verdict].lower(),
            )
            for die in result.dice
        ),
    )
    _print_source(result)


def _print_verdict(die: "Rolls") -> None:
    from fab._measure.rolls.summary import summary

    headline, evidence, cause, next_step = summary(die)
    for text in filter(None, (f"{headline} {evidence}", cause, next_step)):
        print(wrapped(text))
    print()


def _print_source(result: "Rolls") -> None:
    """Print how the log was read, and how many of its numbers were passed over."""
    passed = sum(each.count for each in result.passed_over)
    rest = {0: "no number", 1: "1 other number"}.get(passed, f"{passed} other numbers")
    what = "counts" if result.read_as == "counts" else "single rolls"
    print()
    print(wrapped(f"Read as {what} from {result.read_from}, with {rest} passed over."))


def _p_text(p_value: float) -> str:
    """Format a p-value to two figures, without rounding a significant one up to the threshold."""
    text = f"{p_value:.2g}"
    return f"just under {SIGNIFICANCE:g}" if p_value < SIGNIFICANCE <= float(text) else text
