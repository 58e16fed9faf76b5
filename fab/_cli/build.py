"""`dicefab build`."""

import argparse
import os

from fab._build.results import Build, changes_text
from fab._cli.flags import add_flags, given_flags
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.build import build
from fab._job.options import OPTIONS
from fab._mass.bias.estimate import percent_range, worst_range
from fab._report.verdicts import BADGES, headline, verdict

_FLAGS = [key for key, option in OPTIONS.items() if "set" in option.scopes]

EXAMPLES = (
    "dicefab build --compensate centroid",
    "dicefab build d20 --size 25 --edge round:0.5 --format stl,png",
    "dicefab build d6 --pips --material brass",
    "dicefab build dice.toml",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [DIE ... | JOB.toml] [-o DIR] [options]"
    parser.add_argument(
        "dice", nargs="*", metavar="DIE", help="dice such as d20, or one job file (the set of seven)"
    )
    parser.add_argument("-o", "--out", metavar="DIR", help="the folder for the files (out)")
    add_json_flag(parser)
    add_flags(parser, _FLAGS)


def run(args: argparse.Namespace) -> int:
    result = build(*args.dice, out=args.out, **given_flags(args, _FLAGS))
    if args.json:
        print_json(result)
    else:
        _print_summary(result)
    print_findings((die.name, finding) for die in result.dice for finding in die.findings)
    return 0


def _print_summary(result: Build) -> None:
    """Print the verdict, a table of the dice, any balancing and casting figures, and the files written."""
    print(wrapped(headline(result.dice)), end="\n\n")
    print_table(
        ("die", "size mm", "numerals mm", "weight g", "heavy side", "odds off by", "verdict"),
        (
            (
                die.name,
                f"{die.size_mm:g}",
                f"{die.text_height_mm:.1f}" if die.text_height_mm else "-",
                f"{die.mass.mass_g:.2f}",
                "-"
                if die.mass.shift_towards is None
                else " ".join(die.mass.shift_towards.split()) or "blank",
                worst_range(die.bias),
                BADGES[verdict(die)].lower(),
            )
            for die in result.dice
        ),
    )
    print()
    for die in result.dice:
        if die.compensation:
            print(f"{die.name} is balanced: {changes_text(die.compensation)}")
    if moulds := result.moulds:
        silicone, resin = sum(mould.silicone_ml for mould in moulds), sum(mould.resin_ml for mould in moulds)
        sheet = result.set_files["casting"][0]
        print(
            wrapped(
                f"Casting takes {silicone:.0f} ml of silicone, and {resin:.1f} ml of resin each time. "
                f"Follow {sheet}"
            )
        )
    touchiest = max(result.dice, key=lambda die: die.bias.size_tolerance_relative[1])
    print(
        wrapped(
            "The odds are simulated, and are those of each die's worst value. Size matters too: "
            f"making the {touchiest.name} "
            f"{touchiest.bias.size_tolerance_mm:g} mm short on one axis would put a value off by "
            f"{percent_range(touchiest.bias.size_tolerance_relative)}. `dicefab measure` judges the made die."
        )
    )
    groups = (result.set_files, *(die.files for die in result.dice))
    paths = [path for files in groups for entries in files.values() for path in entries]
    print(
        f"Wrote {paths[0]}"
        if len(paths) == 1
        else f"Wrote {len(paths)} files in {os.path.commonpath(paths) or '.'}"
    )
