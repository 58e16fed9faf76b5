"""What each preset asks of a die, or why it does not apply. A new one is a row of `PRESETS`."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from fab._base.errors import InputError
from fab._base.wording import a_shape
from fab._numbering.die_kind import DieKind, rerolls_as_mean, scale_of, sorted_levels
from fab._numbering.rules import DIPOLE, SPREAD, Requirement, Rules

INK = "ink"  # numbering knows no font, so the build makes this choice
APART = "apart"

_SIX_AND_NINE = (Fraction(6), Fraction(9))
# Gaps between neighbours, in steps, for a d120 and a 120-sided d20. Wider ones crowd the highest values.
_GAPS_ON_120 = {120: 43, 20: 7}


@dataclass(frozen=True)
class Preset:
    """A named numbering. `rules` gives a die's rules, or is None if the layout is constructed instead."""

    summary: str
    rules: Callable[[DieKind], Rules] | None


def balanced_rules(kind: DieKind) -> Rules:
    """Return rules for even vertex sums and then face sums, with opposites summing alike if they can."""
    if kind.graph.opposites is None:
        return Rules(minimise=("vertices", "faces"))
    ranked = sorted(rerolls_as_mean(kind.face_values))
    if len({low + high for low, high in zip(ranked, reversed(ranked), strict=True)}) > 1:
        return Rules(minimise=("opposites", "vertices", "faces"))
    return Rules("sum", minimise=("vertices", "faces"))


def _halves(kind: DieKind) -> Rules:
    """Return rules that even out the sum of every half of the die, with 6 and 9 apart if there is room."""
    count = len(kind.values)
    if kind.shape.name == "disdyakis-triacontahedron" and count in _GAPS_ON_120 and _evenly_spaced(kind):
        opposite, halves = ("close", "vertex-halves") if count == 120 else ("equal", "halves")
        required = (Requirement("vertices:10"), Requirement(halves))
        return Rules(opposite, required, (SPREAD,), _GAPS_ON_120[count] * scale_of(kind.values).step)
    # A die that is mostly sixes and nines has no room to part them.
    copies = [kind.face_values.count(value) for value in _SIX_AND_NINE]
    separable = all(copies) and sum(copies) <= kind.graph.sides / 3
    return Rules(minimise=("halves", "vertices"), apart=(_SIX_AND_NINE,) if separable else ())


def _pentagons(kind: DieKind) -> Rules:
    """Return rules that even out a 60-face die's twelve five-face groups, or refuse any other shape."""
    if kind.shape.name not in ("deltoidal-hexecontahedron", "pentakis-dodecahedron"):
        raise InputError(
            f"it balances the twelve five-face groups of a 60-face die, and {a_shape(kind.shape.name)} "
            "has none. Add <<shape deltoidal-hexecontahedron>> or <<shape pentakis-dodecahedron>>."
        )
    # Re-roll faces make half steps possible, and the sums may then still span one whole step.
    whole_step = scale_of(kind.values).step
    finer = scale_of(rerolls_as_mean(kind.face_values)).step < whole_step
    sums = Requirement("vertices:5", whole_step / 2 if finer else None)
    return Rules("extremes", (sums, Requirement("opposite-vertices:5")), (SPREAD,))


def _evenly_spaced(kind: DieKind) -> bool:
    return sorted_levels(kind.values) == tuple(range(len(kind.values)))


PRESETS = {
    "balanced": Preset("opposites sum alike; even vertex sums, then even face sums", balanced_rules),
    INK: Preset(
        "as balanced, and of those the one that this font and art leave least lopsided", balanced_rules
    ),
    APART: Preset("faces that show the same stand opposite each other, or far apart", None),
    "halves": Preset("every half of the die has the same sum, as nearly as can be", _halves),
    "zero-dipole": Preset(
        "a small shift of the centre of gravity does not move the mean roll",
        lambda kind: Rules(minimise=(DIPOLE, "vertices", "halves")),
    ),
    "pentagons": Preset(
        "on shapes of 60 faces only: even five-face sums; highest opposite lowest; copies apart", _pentagons
    ),
    "classic": Preset("as shops number the usual seven dice", None),
    "spindown": Preset("each value shares an edge with the next, for counting", None),
}
