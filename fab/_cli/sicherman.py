"""`dicefab sicherman`."""

import argparse

from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.sicherman import SichermanDice, sicherman

EXAMPLES = (
    "dicefab sicherman 2d6",
    "dicefab sicherman --target 2:1,3:2,4:1",
    "dicefab sicherman 2d6 --sides 4,9 --choose 3 -o pair.toml",
    "dicefab build pair.toml",
)

_BAR_WIDTH = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("roll", nargs="?", metavar="ROLL", help="the roll to match, such as 2d6 or d4+d6")
    parser.add_argument("--target", metavar="SUM:WEIGHT,...", help="a distribution to match instead")
    parser.add_argument("--sides", metavar="N,...", help="each new die's faces (the roll's own, or any two)")
    parser.add_argument("-o", "--output", metavar="JOB.toml", help="write a job file for `dicefab build`")
    parser.add_argument("--choose", type=int, metavar="N", help="the solution to write (the first new one)")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    found = sicherman(args.roll, target=args.target, sides=args.sides, choose=args.choose, output=args.output)
    if args.json:
        print_json(found)
    else:
        _print_summary(found)
    print_findings((str(found.file), finding) for finding in found.findings)
    return 0 if found.solutions else 1


def _print_summary(found: SichermanDice) -> None:
    """Print the distribution of sums as a bar chart, and then each set of dice that rolls it."""
    most = max(odds.ways for odds in found.distribution)
    rows = []
    for odds in found.distribution:
        bar = "#" * round(_BAR_WIDTH * odds.ways / most)
        rows.append((str(odds.sum), str(odds.ways), f"{odds.probability:.2%}", bar))
    print_table(("sum", "ways", "chance", ""), rows)
    print()
    if not found.solutions:
        outcomes = sum(odds.ways for odds in found.distribution)
        advice = f"Try other --sides; their product must be a multiple of {outcomes}."
        print(wrapped(f"No dice with those face counts roll like this. {advice}"))
        return
    for number, dice in enumerate(found.solutions, 1):
        note = " (the ordinary dice)" if found.includes_ordinary and number == 1 else ""
        print(f"Solution {number}{note}")
        for die in dice:
            print(wrapped(f"  d{len(die)}: {' '.join(map(str, die))}"))
    if found.file:
        print(f"\nWrote solution {found.chosen} to {found.file}. Make it with: dicefab build {found.file}")
    else:
        print("\nTo make one, add --choose N -o dice.toml, then run: dicefab build dice.toml")
