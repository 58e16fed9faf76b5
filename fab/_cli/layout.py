"""`dicefab layout show`, `solve`, `list` and `regenerate`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from fab._base.errors import InputError
from fab._base.json_form import to_json
from fab._base.reading import is_file
from fab._base.units import face_key, rerolls_last, value_text
from fab._cli.flags import given_flags
from fab._cli.terminal import add_json_flag, print_findings, print_json, print_table, wrapped
from fab._commands.numbering.results import LayoutSolution, PlacedValue
from fab._commands.numbering.show import list_layouts, show_layouts
from fab._commands.numbering.solve import DEFAULT_SECONDS, solve_layout
from fab._job.file_kinds import is_list_of_values
from fab._numbering.groups import FAMILIES
from fab._numbering.presets import PRESETS
from fab._numbering.rules import OPPOSITE_RULES
from fab._numbering.scores import FamilyScore, Scores
from fab._report.layout_scores import NamedScores, protection_basis, score_rows

EXAMPLES = (
    "dicefab layout show d20 --layout balanced,halves,classic --shift 0.3 --squash 2",
    "dicefab layout solve d20 --require halves=1 --minimise halves,vertices -o mine.toml",
    "dicefab layout list",
    "dicefab layout regenerate d20 -o layouts",
)

_DIE_FLAGS = ("shape", "values", "shift", "squash", "size")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION")
    parser.set_defaults(action=None)

    def action(name: str, summary: str, handler: object) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        added.epilog = "examples:\n  " + next(line for line in EXAMPLES if line.split()[2] == name)
        added.set_defaults(action=handler)
        add_json_flag(added)
        return added

    show = action("show", "score presets or layout files, side by side", _show)
    solve = action("solve", "search for a numbering that meets your rules", _solve)
    action("list", "list the presets", _list)
    regenerate = action("regenerate", "derive the stored presets again; takes several minutes", _regenerate)
    for command in (show, solve):
        command.add_argument("die", metavar="DIE", help="such as d20")
        command.add_argument("--shape", metavar="SHAPE", help="the solid (the die's usual one)")
        command.add_argument("--values", metavar="LIST", help="such as 1,3,4,5,6,8 (the die's own)")
        flaws = command.add_argument_group(
            "the flaws to state protection for; the usual are less on a touchy shape"
        )
        flaws.add_argument(
            "--shift", metavar="LENGTH", help="how far a bubble moves the centre of gravity (0.1)"
        )
        flaws.add_argument("--squash", metavar="PERCENT", help="how much one axis is short (1)")
        flaws.add_argument("--size", metavar="LENGTH", help="the die's size, for --shift (its usual one)")
    presets = ", ".join(PRESETS)
    _add_list(
        show, "--layout", "LAYOUT,...", f"layout files, each face's value, or presets: {presets} (balanced)"
    )
    show.add_argument(
        "-o", "--output", metavar="FILE", help="nets and charts as .html or .svg, or a .toml to edit"
    )
    solve.add_argument("--opposite", default="any", metavar="RULE", help=f"{', '.join(OPPOSITE_RULES)} (any)")
    groups = f"{', '.join(FAMILIES)}, dipole; vertices:10 takes those where ten faces meet"
    _add_list(solve, "--require", "GROUP[=TOLERANCE],...", f"sums that must be ideal: {groups}")
    goals = (
        "in order of priority: the same groups; several with weights, like vertices+faces*2; spread; shift "
        "or squash, for the mean roll; shift-values or squash-values, for single values"
    )
    _add_list(solve, "--minimise", "GROUP,...", goals, "--minimize")
    solve.add_argument("--min-gap", default=0, metavar="N", help="least difference across an edge (0)")
    _add_list(solve, "--apart", "A,B", "two values that share no edge, or reroll; may be repeated")
    solve.add_argument("--seed", type=int, default=1, metavar="S", help="another seed, another search (1)")
    solve.add_argument("--time-limit", default=DEFAULT_SECONDS, metavar="SECONDS", help="(%(default)s)")
    solve.add_argument("-o", "--output", metavar="FILE.toml", help="the layout file to write")
    regenerate.add_argument("dice", nargs="*", metavar="DIE", help="only these dice (all)")
    _add_list(regenerate, "--layout", "PRESET,...", "only these presets (all)")
    regenerate.add_argument("-o", "--output", default="layouts", metavar="DIR", help="(%(default)s)")


def _add_list(parser: argparse.ArgumentParser, flag: str, metavar: str, summary: str, *aliases: str) -> None:
    """Add a flag that may be repeated, and gathers its values in a list."""
    parser.add_argument(flag, *aliases, action="append", default=[], metavar=metavar, help=summary)


def run(args: argparse.Namespace) -> int:
    if args.action is None:
        raise InputError("say show, solve or list, as in `dicefab layout show d20`.")
    return int(args.action(args))


def _names(typed: list[str]) -> list[str]:
    """Split the typed values at commas, except one that names a file or lists each face's value."""
    parts = ([text] if is_file(text) or is_list_of_values(text) else text.split(",") for text in typed)
    return [name.strip() for names in parts for name in names if name.strip()]


def _show(args: argparse.Namespace) -> int:
    """Run `layout show`, and print the layouts side by side."""
    names = _names(args.layout) if args.layout else "balanced"
    shown = show_layouts(args.die, names, output=args.output, **given_flags(args, _DIE_FLAGS))
    print_findings((args.output, finding) for finding in shown[0].findings)
    if args.json:
        print_json({**to_json(shown[0]), "layouts": shown})
        return 0
    print(f"{shown[0].die} on the {shown[0].shape}\n")
    named = [NamedScores(one.layout, one.scores, one.protection) for one in shown]
    _print_layouts(named, [one.outcomes for one in shown])
    for one in shown:
        if one.found:
            print("\n" + wrapped(f"{one.layout}: {one.found}"))
    if args.output:
        print(f"\nWrote {args.output}")
    return 0


def _solve(args: argparse.Namespace) -> int:
    """Run `layout solve` and print what it found. The exit status is 1 if it found no layout."""
    rules = {name: getattr(args, name) for name in ("opposite", "require", "minimise", "min_gap", "apart")}
    search = {name: getattr(args, name) for name in ("seed", "time_limit", "output")}
    solution = solve_layout(args.die, **given_flags(args, _DIE_FLAGS), **rules, **search)
    if args.json:
        print_json(solution)
    else:
        print(wrapped(f"{solution.die} on the {solution.shape}: {solution.rules}") + "\n")
        if solution.scores and solution.protection:
            _print_layouts([NamedScores("found", solution.scores, solution.protection)], [solution.outcomes])
            print()
        print(wrapped(f"{solution.status}: {_verdict(solution)}"))
        if solution.scores:
            print(f"Wrote {solution.file}" if solution.file else "Add -o FILE.toml to keep it for `build`.")
    print_findings((args.output, finding) for finding in solution.findings)
    return 0 if solution.scores else 1


def _verdict(solution: LayoutSolution) -> str:
    """Say what a search's status means: what holds, what is proved and why it ended."""
    ended = "You stopped the search" if solution.interrupted else "Time ran out"
    proved = f" Proved least: {', then '.join(solution.proved)}." if solution.proved else ""
    together = " together" if len(solution.clash) > 1 else ""
    return {
        "optimal": f"every rule holds.{proved}",
        "best-found": f"every rule holds.{proved} {ended}, so a better layout may exist.",
        "infeasible": f"it is proved that no layout meets {' and '.join(solution.clash)}{together}.",
        "unknown": f"{ended} with no layout and no proof that none exists. Allow more time or ease a rule.",
    }[solution.status]


def _print_layouts(layouts: Sequence[NamedScores], placed: Sequence[Sequence[PlacedValue]]) -> None:
    """Print layouts side by side, with what each has `placed` on the faces, and then each one's sums."""
    names = [each.name for each in layouts]
    rows = []
    for faces in zip(*placed, strict=True):
        first = faces[0]
        place = str(first.face), str(first.opposite_face or "-"), ", ".join(map(str, first.neighbour_faces))
        rows.append((*place, *(face.label for face in faces)))
    print_table(("face", "opposite", "shares edges with", *names), rows)
    print()
    print_table(("lower is better", *names), score_rows(layouts))
    print(wrapped(protection_basis(layouts[0].protection)))
    for name, score, _ in layouts:
        print(f"\nSums of {name} (x how many groups):")
        for family, sums in score.families.items():
            print(wrapped(f"{family}: {_sums(sums)}"))
        if score.opposite_pairs:
            pairs = Counter(tuple(sorted(pair, key=rerolls_last)) for pair in score.opposite_pairs)
            ordered = sorted(pairs, key=lambda pair: rerolls_last(pair[0]))
            texts = (_with_count("+".join(map(face_key, pair)), pairs[pair]) for pair in ordered)
            print(wrapped(f"opposite pairs: {', '.join(texts)}"))
        print(wrapped(f"apart: {_distances(score)}"))


def _sums(family: FamilyScore) -> str:
    """Return a family's sums as text, grouped by their ideal, such as `52 x6, 53 x6 (ideal 52.5)`."""
    by_ideal: dict[Fraction, Counter[Fraction]] = {}
    for ideal, total in sorted(zip(family.ideals, family.sums, strict=True)):
        by_ideal.setdefault(ideal, Counter())[total] += 1
    return "; ".join(
        ", ".join(_with_count(_number_text(total), n) for total, n in sums.items())
        + f" (ideal {_number_text(ideal)})"
        for ideal, sums in by_ideal.items()
    )


def _distances(scores: Scores) -> str:
    """Return, as text, the least gap across an edge and the angles between the closest like values."""
    spread = scores.spread
    angles = spread.copies_degrees, spread.highest_degrees, spread.lowest_degrees
    parts = [] if scores.min_gap is None else [f"smallest gap across an edge {_number_text(scores.min_gap)}"]
    for what, angle in zip(("copies", "highest values", "lowest values"), angles, strict=True):
        if angle:
            parts.append(f"closest {what} {angle:g} degrees")
    return "; ".join(parts)


def _with_count(text: str, count: int) -> str:
    return text if count == 1 else f"{text} x{count}"


def _number_text(number: Fraction) -> str:
    return value_text(round(number, 3))


def _list(args: argparse.Namespace) -> int:
    """Run `layout list`, and print each preset with the dice for which it is stored."""
    presets = list_layouts()
    if args.json:
        print_json({"presets": presets})
        return 0
    for preset in presets:
        dice = sorted({die for dice in preset.stored.values() for die in dice}, key=lambda die: int(die[1:]))
        stored = f" Stored for {' '.join(dice)}." if dice else ""
        print(wrapped(f"{preset.name}: {preset.summary}.{stored}"))
    print()
    print(wrapped("The d00 shares the d10's. Other dice, shapes and values are solved once and cached."))
    return 0


def _regenerate(args: argparse.Namespace) -> int:
    """Run `layout regenerate`, and say how many files it wrote."""
    from fab._commands.regenerate import regenerate_layouts

    files, findings = regenerate_layouts(Path(args.output), args.dice, _names(args.layout))
    print_findings((args.output, finding) for finding in findings)
    if args.json:
        print_json({"files": files})
    else:
        print(f"Wrote {len(files)} layout file{'s' if len(files) > 1 else ''} under {args.output}")
    return 0
