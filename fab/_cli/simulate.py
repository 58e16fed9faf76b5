"""`dicefab simulate`."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fab._base.units import decimals_beside_limit, value_text
from fab._cli.flags import add_flags, given_flags
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._mass.rolling.surfaces import DEFAULT_SURFACE, SURFACES

if TYPE_CHECKING:
    from fab._commands.simulate import Simulation

EXAMPLES = (
    "dicefab simulate d20 --shift 0.5",
    "dicefab simulate d6 --squash 3 --surface felt --throws 100000",
    "dicefab simulate d6 --values 1,3,4,5,6,8",
    "dicefab simulate dice.toml --only d20",
    "dicefab simulate prism.stl --seed 7",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("die", metavar="DIE|JOB|MODEL", help="a die such as d20, a job file, or a model")
    parser.add_argument("--throws", type=int, metavar="N", help="how many times to throw it [20000]")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same throws [0]")
    parser.add_argument("--surface", metavar="NAME", help=f"{', '.join(SURFACES)} [{DEFAULT_SURFACE}]")
    add_json_flag(parser)
    file = parser.add_argument_group("for a model")
    file.add_argument("--job", metavar="FILE", help="the job that it was made from, which gives its values")
    file.add_argument("--solid", type=int, metavar="N", help="which solid of a file with several, from 1")
    file.add_argument("--units", metavar="UNIT", help="what it is drawn in: mm, cm, m, in [mm; m for glTF]")
    add_flags(parser, ["material", "fill"])
    blank = parser.add_argument_group("for a named die, or a job")
    blank.add_argument("--only", metavar="NAME", help="which die of a job with several")
    blank.add_argument("--shape", metavar="NAME|FILE", help="its solid [the usual one]")
    blank.add_argument(
        "--proportions", metavar="KEY=NUMBER,...", help="its shape's measures [the usual ones]"
    )
    blank.add_argument("--stretch", metavar="N", help="times as tall along its axis [1]")
    blank.add_argument("--values", metavar="LIST", help="such as 1,3,4,5,6,8 [the die's own]")
    blank.add_argument("--layout", metavar="NAME|FILE", help="its numbering [balanced]")
    blank.add_argument("--size", metavar="LENGTH", help="its size; a blank's only scales --shift [usual]")
    blank.add_argument("--shift", metavar="Z|X,Y,Z", help="move its centroid by this much, such as 0.5 [0]")
    blank.add_argument("--squash", metavar="PERCENT", help="make it this much shorter along Z [0]")


def run(args: argparse.Namespace) -> int:
    from fab._commands.simulate import simulate  # loads scipy, which --help can do without

    for_files = ("job", "solid", "units", "material", "fill")
    for_blanks = ("only", "shape", "proportions", "stretch", "values", "layout", "size", "shift", "squash")
    names = ("throws", "seed", "surface", *for_files, *for_blanks)
    result = simulate(args.die, **given_flags(args, names))
    if args.json:
        print_json(result)
    else:
        _print_summary(result)
    print_findings((args.die, finding) for finding in result.findings)
    return 0


def _print_summary(result: "Simulation") -> None:
    """Print how often each value or side came up, the mean roll, and the test against a fair die."""
    has_values = any(rest.value is not None for rest in result.rests)
    first = ("value",) if has_values else ("side", "side down")
    print_table((*first, "throws", "chance %", "95 % interval", "fair %"), _rows(result, has_values))
    summary = f"{result.throws:,} simulated throws on {result.surface}."
    if result.mean is not None:
        fair_mean = sum(each.fair * float(each.value) for each in result.values)
        summary += f" The mean roll is {result.mean:.3f}; a fair die's is {fair_mean:.5g}."
    if result.p_value is not None:
        is_close = 0.045 < result.p_value < 0.055
        p_value = decimals_beside_limit(result.p_value, 0.05, 3) if is_close else f"{result.p_value:.2g}"
        summary += f" Against a fair die's chances, p = {p_value}; under 0.05 suggests that they differ."
    print("\n" + wrapped(summary))


def _rows(result: "Simulation", has_values: bool) -> Iterator[tuple[str, ...]]:
    """Yield the table's row for each value or, where a model has no values, each side and its direction."""
    for each, rest in zip(result.values, result.rests, strict=False):
        down = " ".join(f"{round(part, 3) + 0.0:+.3f}" for part in rest.down)
        low, high = each.interval
        yield (
            value_text(each.value),
            *([] if has_values else [down]),
            str(each.count),
            f"{each.probability * 100:.2f}",
            f"{low * 100:.2f} to {high * 100:.2f}",
            f"{each.fair * 100:.2f}",
        )
