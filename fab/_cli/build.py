"""`dicefab build`."""

import argparse
import os

from fab._base.errors import about_option
from fab._base.wording import on_one_line
from fab._build.results import Build, BuiltDie, changes_text
from fab._cli.flags import add_flags, given_flags
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.build import build
from fab._job.on_route import belongs_to_route
from fab._job.options import OPTIONS
from fab._job.python_help import SET_OPTIONS
from fab._job.routes import ROUTES
from fab._mass.bias.estimate import percent_range, worst_range
from fab._report.verdicts import BADGES, headline, verdict

_USAGE = "%(prog)s [DIE ... | JOB.toml | SHEET.csv] [--route ROUTE] [-o DIR] [options]"
_MORE_HELP = """more help:
  dicefab build --route mill --help    the settings of one route
  dicefab build --help-all             every setting"""

EXAMPLES = (
    "dicefab build --route resin",
    "dicefab build d20 --size 25 --edge round:0.5 --format stl,png",
    "dicefab build d6 --pips --route mill --material aluminium",
    "dicefab build dice.toml",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _add_own_arguments(parser)
    parser.add_argument("-h", "--help", action="store_true", help="show the common settings, or a route's")
    parser.add_argument("--help-all", action="store_true", help="show every setting")
    add_flags(parser, SET_OPTIONS)
    parser.set_defaults(own_parser=parser)


def _add_own_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the arguments that are not in the table of options."""
    parser.usage = _USAGE
    parser.add_argument(
        "dice",
        nargs="*",
        metavar="DIE",
        help="dice such as d20, a job or a sheet (the set of seven)",
    )
    parser.add_argument("-o", "--out", metavar="DIR", help="the folder for the files (out)")
    add_json_flag(parser)


def _short_help(whole: argparse.ArgumentParser, typed_route: str | None) -> str:
    """Return help with just the common settings, or just those of one route. `whole` has them all."""
    parser = argparse.ArgumentParser(
        whole.prog, _USAGE, formatter_class=whole.formatter_class, add_help=False
    )
    with about_option("route"):
        route = OPTIONS["route"].kind.read(typed_route or "none")
    if route:
        parser.description = f"{ROUTES[route].title}: {ROUTES[route].summary}"
        parser.epilog = "For what the dice look like, see: dicefab build --help"
        add_flags(parser, (key for key in SET_OPTIONS if belongs_to_route(key, route, {})), route)
    else:
        parser.description, parser.epilog = whole.description, f"{whole.epilog}\n\n{_MORE_HELP}"
        _add_own_arguments(parser)
        add_flags(parser, ["route", "format", *(key for key in SET_OPTIONS if OPTIONS[key].is_common)])
    return parser.format_help()


def run(args: argparse.Namespace) -> int:
    if args.help or args.help_all:
        whole = args.own_parser
        print(whole.format_help() if args.help_all else _short_help(whole, args.route), end="")
        return 0
    result = build(*args.dice, out=args.out, **given_flags(args, SET_OPTIONS))
    if args.json:
        print_json(result)
    else:
        _print_summary(result)
    print_findings((die.name, finding) for die in result.dice for finding in die.findings)
    return 0


def _print_summary(result: Build) -> None:
    """Print the verdict, a table of the dice, any balancing and casting figures, and the files written."""
    print(wrapped(headline(result.dice)), end="\n\n")
    headings = ("die", "size mm", "numerals mm", "weight g", "heavy side", "odds off by", "verdict")
    print_table(headings, map(_die_row, result.dice))
    print()
    for die in result.dice:
        if die.compensation:
            outcome = "balanced" if die.bias.verdict == "pass" else "partly balanced"
            print(f"{die.name} is {outcome}: {changes_text(die.compensation)}")
    if result.totals.dice > len(result.dice):
        print(wrapped(str(result.totals)))
    if moulds := result.moulds:
        silicone, resin = sum(mould.silicone_ml for mould in moulds), sum(mould.resin_ml for mould in moulds)
        steps = "" if "start" in result.set_files else f" Follow {result.set_files['casting'][0]}"
        amounts = f"{silicone:.0f} ml of silicone, and {resin:.1f} ml of resin each time"
        print(wrapped(f"Casting takes {amounts}.{steps}"))
    print(wrapped(_odds_note(result)))
    _print_files(result)


def _die_row(die: BuiltDie) -> tuple[str, ...]:
    """Return the cells of a die's row in the summary's table."""
    heavy_side = die.mass.shift_towards
    return (
        die.name,
        f"{die.size_mm:g}",
        f"{die.text_height_mm:.1f}" if die.text_height_mm else "-",
        f"{die.mass.mass_g:.2f}",
        "-" if heavy_side is None else on_one_line(heavy_side),
        worst_range(die.bias),
        BADGES[verdict(die)].lower(),
    )


def _odds_note(result: Build) -> str:
    """Say what the odds are of, and what a slip in size would do to the most sensitive die."""
    die = max(result.dice, key=lambda die: die.bias.size_tolerance_relative[1])
    return (
        "The odds are simulated, and are those of each die's worst value. Size matters too: making the "
        f"{die.name} {die.bias.size_tolerance_mm:g} mm short on one axis would put a value off by "
        f"{percent_range(die.bias.size_tolerance_relative)}. `dicefab measure` judges the made die."
    )


def _print_files(result: Build) -> None:
    """Print what was written, and which page to open."""
    groups = (result.set_files, *(die.files for die in result.dice))
    paths = [path for files in groups for entries in files.values() for path in entries]
    if len(paths) == 1:
        print(f"Wrote {paths[0]}")
    else:
        print(f"Wrote {len(paths)} files in {os.path.commonpath(paths) or '.'}")
    for page in result.set_files.get("start", ()):
        print(f"Open {page} to see what to do next.")
