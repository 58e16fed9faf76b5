"""`dicefab check`."""

import argparse

from fab._base.wording import in_a_list
from fab._cli.flags import add_flags, given_flags
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.check import check
from fab._commands.checking.options import CHECK_OPTIONS
from fab._commands.checking.results import MISMATCH, Check, CheckedDie
from fab._mass.bias.estimate import percent_range, worst_range
from fab._measure.models.open_model import KINDS
from fab._report.verdicts import BADGES, PREDICATES, explanation, verdict_of_odds

EXAMPLES = (
    "dicefab check out/d20.stl",
    "dicefab check drilled.stl --job dice.toml",
    "dicefab check plate.3mf --fill none --format html",
    "dicefab check bought.stl --units in --fail-above 2",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=f"an {KINDS} file with one die or several")
    parser.add_argument("--job", metavar="FILE", help="the job that it was made from, to judge it by value")
    parser.add_argument("--units", metavar="UNIT", help="what it is drawn in: mm, cm, m, in [mm; m for glTF]")
    add_flags(parser, CHECK_OPTIONS)
    parser.add_argument("--format", metavar="html", help="also write the report as a page")
    parser.add_argument("-o", "--out", metavar="DIR", help="the folder for the page [out]")
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    shared = given_flags(args, CHECK_OPTIONS)
    result = check(args.file, job=args.job, units=args.units, format=args.format, out=args.out, **shared)
    if args.json:
        print_json(result)
    else:
        _print_summary(result)
    print_findings((args.file, finding) for finding in result.findings)
    print_findings((die.name, finding) for die in result.dice for finding in die.findings)
    return int(bool(_not_of_the_job(result)) or any(die.bias.verdict == "fail" for die in result.dice))


def _not_of_the_job(result: Check) -> list[str]:
    """Return the names of the dice that were found to be none of the job's."""
    return [die.name for die in result.dice if any(finding.code == MISMATCH for finding in die.findings)]


def _print_summary(result: Check) -> None:
    """Print each verdict, the worst face of all, and a table of the dice."""
    if others := _not_of_the_job(result):
        print(wrapped(f"The job has no die like the {in_a_list(others)}: see the error below.") + "\n")
    for verdict in BADGES:
        if dice := [die for die in result.dice if verdict_of_odds(die.bias) == verdict]:
            print(wrapped(f"The {in_a_list([die.name for die in dice])} {PREDICATES[verdict]}."))
    least_fair = max(result.dice, key=lambda die: die.bias.worst_value_relative[1])
    print(wrapped(_worst_face_text(least_fair, is_alone=len(result.dice) == 1)) + "\n")
    worst = f"worst {'value' if all(die.values for die in result.dice) else 'face'} off by"
    print_table(
        ("die", "size mm", "sizes differ by mm", "weight g", "off centre mm", worst, "verdict"),
        (
            (
                die.name,
                f"{die.size_mm:.2f}",
                f"{die.axes_mm[1] - die.axes_mm[0]:.3f}",
                f"{die.mass.mass_g:.2f}",
                f"{die.mass.centroid_shift_um / 1000:.3f}",
                worst_range(die.bias),
                BADGES[verdict_of_odds(die.bias)].lower(),
            )
            for die in result.dice
        ),
    )
    print("\n" + wrapped(f"The odds are simulated from the file.{_size_slip_text(result)}"))
    if not result.files:
        print("To see each face with its odds, and the heavy side, add --format html.")
    for path in result.files:
        print(f"Wrote {path}")


def _worst_face_text(die: CheckedDie, is_alone: bool) -> str:
    """Say how far off the die's worst value or face is. Unless it `is_alone` in its file, it is named."""
    bias, noun = die.bias, "value" if die.values else "face"
    subject = f"Its worst {noun}" if is_alone else f"The worst {noun} of all, on the {die.name},"
    text = f"{subject} comes up {worst_range(bias)} more or less often than it should."
    if bias.worst_value_relative[1] < 0.00005:
        text = f"Every {noun} comes up as often as it should, to within 0.01 %."
    if not bias.settled:
        text = explanation(bias, noun) if is_alone else f"On the {die.name}: {explanation(bias, noun)}"
    if bias.stray_rests[1] > bias.limits.warn:
        text += f" {percent_range(bias.stray_rests)} of its throws show no face at all."
    return text


def _size_slip_text(result: Check) -> str:
    """Say what a slip in making the most sensitive die would add, or nothing if that is unknown."""
    die = max(result.dice, key=lambda die: die.bias.size_tolerance_relative[1])
    if not die.bias.size_tolerance_relative[1]:
        return ""
    return (
        f" Printing or sanding the {die.name} {die.bias.size_tolerance_mm:g} mm short one way would add "
        f"{percent_range(die.bias.size_tolerance_relative)}."
    )
