"""`dicefab measure`."""

import argparse

from fab._base.errors import InputError
from fab._build.as_measured import CALLIPER_ERROR
from fab._cli.flags import add_flags, given_flags
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.measure import MEASURE_OPTIONS, measure
from fab._measure.callipers.results import MeasuredDie
from fab._report.measured import sanding_advice, sanding_rows, verdict_text

EXAMPLES = (
    "dicefab measure d6 --across 1=16.02,2=15.84,3=16.10",
    "dicefab measure dice.toml readings.txt --only d20",
    "dicefab measure d4          (says what to measure)",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("die", metavar="DIE|JOB", help="a die such as d20, or the job file that it was made from")
    add("file", nargs="?", metavar="FILE", help="the readings, with a face and its length on each line")
    add(
        "--across",
        action="append",
        metavar="LABEL=LENGTH,...",
        help="the size from each face to its opposite",
    )
    add("--units", metavar="mm|in", help="of readings that name none [mm]")
    add("--calliper-error", metavar="MM", help=f"how far one reading may be out [{CALLIPER_ERROR:g}]")
    add_flags(parser, MEASURE_OPTIONS)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    if args.file and args.across:
        raise InputError("give the readings in a file or with <<readings>>, not both.")
    result = measure(
        args.die,
        args.file or ",".join(args.across or ()),
        units=args.units,
        calliper_error=args.calliper_error,
        **given_flags(args, MEASURE_OPTIONS),
    )
    if args.json:
        print_json(result)
    else:
        _print_summary(result, in_inches=(args.units or "").lower() == "in")
    print_findings((result.name, finding) for finding in result.findings)
    return int(result.bias.verdict == "fail")


def _print_summary(result: MeasuredDie, *, in_inches: bool) -> None:
    """Print the verdict, and a table of any sanding that is advised."""
    print(wrapped(verdict_text(result)))
    if result.sand:
        print(f"\n{wrapped(sanding_advice(result))}\n")
        header, *rows = sanding_rows(result, in_inches=in_inches)
        print_table(header, rows)
