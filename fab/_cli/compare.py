"""`dicefab compare`."""

import argparse
from collections.abc import Sequence

from fab._base.units import value_text
from fab._cli.flags import Joined
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.compare import compare
from fab._numbering.comparison import Comparison, SumChance, chance_text
from fab._report.comparison import counting_text, likeliest

EXAMPLES = ("dicefab compare d6 d8 d10", "dicefab compare game.csv --only attack,attack,defence")

_BAR_WIDTH = 30
_MOST_COLUMNS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dice", nargs="*", metavar="JOB", help="a job file, a spreadsheet, or dice such as d6"
    )
    parser.add_argument(
        "--only",
        action=Joined,
        metavar="NAME,...",
        help="just these dice; one named twice is in the sum twice",
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    result = compare(*args.dice, only=args.only)
    if args.json:
        print_json(result)
    else:
        _print_contests(result)
        for title, odds in result.distributions:
            _print_distribution(title, odds)
        print("\n" + wrapped(counting_text(result)))
    print_findings((" ".join(args.dice), finding) for finding in result.findings)
    return 0


def _print_contests(result: Comparison) -> None:
    """Print the chance that each die beats each other one; or for many dice, how many each is ahead of."""
    names, wins = [die.name for die in result.dice], result.wins
    means = [f"{float(die.mean):.2f}" for die in result.dice]
    if len(names) > _MOST_COLUMNS:
        print(
            wrapped(f"Pick up to {_MOST_COLUMNS} dice with --only to see each contest. --json has them all."),
            end="\n\n",
        )
        ahead = [sum(win > wins[j][i] for j, win in enumerate(row)) for i, row in enumerate(wins)]
        print_table(
            ("die", "mean", "dice that it is ahead of"), zip(names, means, map(str, ahead), strict=True)
        )
        return
    print("The chance that the die on the left rolls higher than the one above:\n")
    rows = (
        (name, mean, *("-" if i == j else chance_text(win) for j, win in enumerate(wins[i])))
        for i, (name, mean) in enumerate(zip(names, means, strict=True))
    )
    print_table(("die", "mean", *names), rows)


def _print_distribution(title: str, odds: Sequence[SumChance]) -> None:
    most, shown = max(each.probability for each in odds), likeliest(odds)
    print(f"\n{title}{'' if len(shown) == len(odds) else ', without the rarest'}:")
    rows = (
        (
            value_text(each.sum),
            chance_text(each.probability),
            chance_text(each.at_least),
            "#" * round(_BAR_WIDTH * each.probability / most),
        )
        for each in shown
    )
    print_table(("", "exactly", "at least", ""), rows)
