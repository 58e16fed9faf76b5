"""Rules as plain data, which presets, the command line and every solver share."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias

from fab._base.errors import InputError, about_option, choose
from fab._base.kinds import listed, plain_text
from fab._base.units import face_key, parse_face_value, parse_fraction, value_text
from fab._base.wording import a_shape, as_flag
from fab._numbering.die_kind import DieKind
from fab._numbering.groups import BY_DEGREE, FAMILIES, group_weights, vertex_degrees

OPPOSITE_RULES = ("any", "sum", "close", "equal", "extremes", "within:N")
WITHIN = "within"
DIPOLE = "dipole"
SPREAD = "spread"
# Each is the most that a defect moves the mean roll, or with -values any one value's chance.
PROTECTION_GOALS = ("shift", "squash", "shift-values", "squash-values")

_MOST_WEIGHT = 1000  # once the weights are whole numbers

Pair: TypeAlias = tuple[Fraction | None, Fraction | None]  # two values; None is a re-roll


@dataclass(frozen=True)
class Requirement:
    """Every sum of `family` within `tolerance` of its ideal; without one, the ideal rounded to a step."""

    family: str
    tolerance: Fraction | None = None

    def __str__(self) -> str:
        return self.family if self.tolerance is None else f"{self.family}={value_text(self.tolerance)}"


@dataclass(frozen=True)
class Rules:
    """What a numbering must meet, and the goals to `minimise` in order of priority.

    `opposite_gap` is for the rule `within`. Each goal is as it is typed, such as `vertices+faces*2`.
    """

    opposite: str = "any"
    require: tuple[Requirement, ...] = ()
    minimise: tuple[str, ...] = ()
    min_gap: Fraction = Fraction(0)
    apart: tuple[Pair, ...] = ()
    opposite_gap: Fraction = Fraction(0)

    def conditions(self) -> Iterator[tuple[str, "Rules"]]:
        """Yield each rule that must hold, as it is typed, with the rules that are left without it."""
        if self.opposite != "any":
            gap = f":{value_text(self.opposite_gap)}" if self.opposite == WITHIN else ""
            yield as_flag("opposite", self.opposite + gap), replace(self, opposite="any")
        for dropped in self.require:
            kept = tuple(other for other in self.require if other != dropped)
            yield as_flag("require", str(dropped)), replace(self, require=kept)
        if self.min_gap:
            yield as_flag("min_gap", value_text(self.min_gap)), replace(self, min_gap=Fraction(0))
        for pair in self.apart:
            others = tuple(other for other in self.apart if other != pair)
            yield as_flag("apart", ",".join(map(face_key, pair))), replace(self, apart=others)

    def __str__(self) -> str:
        goals = [as_flag("minimise", ",".join(self.minimise))] if self.minimise else []
        return " ".join([*(typed for typed, _ in self.conditions()), *goals]) or "no rules"


def parse_rules(
    kind: DieKind,
    opposite: str,
    require: str | Iterable[str],
    minimise: str | Iterable[str],
    min_gap: object,
    apart: Iterable[object],
) -> Rules:
    """Read the options of `layout solve` as `Rules`, and refuse any that do not suit the die."""
    opposite, opposite_gap = _opposite_rule(opposite)
    if opposite != "any" and kind.graph.opposites is None:
        raise InputError(
            f"<<opposite>>: no face of {a_shape(kind.shape.name)} lies opposite another. Leave it out."
        )
    with about_option("require"):
        required = tuple(dict.fromkeys(_requirement(typed, kind) for typed in _items(require)))
    with about_option("minimise"):
        goals = tuple(dict.fromkeys(_goal(typed, kind) for typed in _items(minimise)))
    with about_option("min_gap"):
        gap = _not_negative(min_gap)
    with about_option("apart"):
        pairs = tuple(dict.fromkeys(_pair(typed, kind) for typed in apart))
    return Rules(opposite, required, goals, gap, pairs, opposite_gap)


def weighted_families(goal: str) -> list[tuple[str, int]]:
    """Return the families in a goal such as `vertices+faces*0.5`, with whole weights in that ratio."""
    terms = [term.partition("*") for term in goal.split("+")]
    weights = [Fraction(weight or 1) for _, _, weight in terms]
    whole = [int(weight * math.lcm(*(each.denominator for each in weights))) for weight in weights]
    return [(family, weight // math.gcd(*whole)) for (family, _, _), weight in zip(terms, whole, strict=True)]


def _opposite_rule(typed: object) -> tuple[str, Fraction]:
    """Read the rule for opposite faces, and the gap that it allows if it is `within`."""
    if within := re.fullmatch(rf"{WITHIN}\s*[:=]?\s*(.*)", plain_text(typed).lower()):
        if not within[1]:
            raise InputError("<<opposite>>: say by how much they may differ, like within:2.")
        with about_option("opposite"):
            return WITHIN, _not_negative(within[1])
    return choose(typed, OPPOSITE_RULES, "<<opposite>> rule"), Fraction(0)


def _items(typed: str | Iterable[str]) -> list[str]:
    """Split typed rules into single ones, at commas and semicolons."""
    text = typed if isinstance(typed, str) else ";".join(map(plain_text, listed(typed)))
    # A comma between two digits is a decimal comma, except after a vertex degree or before a second weight.
    items = re.split(r";|(?<!\d),|,(?!\d)", re.sub(r"(:\s*\d+|\*\s*\d+(?=,\d+\s*\*)),", r"\1;", text))
    return [item for item in items if item.strip()]


def _goal(typed: str, kind: DieKind) -> str:
    """Read one goal: a family of groups, another score, or families that are added up with weights."""
    if not re.search(r"[+*]", typed):
        return _family(typed, kind, DIPOLE, SPREAD, *PROTECTION_GOALS)
    goal = "+".join(_weighted_term(term, kind) for term in typed.split("+"))
    if max(weight for _, weight in weighted_families(goal)) > _MOST_WEIGHT:
        raise InputError(
            f"the weights in '{typed}' are too fine. Use whole numbers up to {_MOST_WEIGHT}, or their ratios."
        )
    return goal


def _weighted_term(typed: str, kind: DieKind) -> str:
    """Read GROUP, GROUP*WEIGHT or WEIGHT*GROUP, and return it as one of the first two."""
    name, times, number = (part.strip() for part in typed.partition("*"))
    if times and not name[:1].isalpha():
        name, number = number, name
    if name.lower() in (DIPOLE, SPREAD, *PROTECTION_GOALS):
        raise InputError(f"{name} is no sum, so it cannot be weighed against one. Give it after a comma.")
    if not (weight := _not_negative(number) if times else Fraction(1)):
        raise InputError(f"{name} has no weight. Leave it out, or give more than 0.")
    return _family(name, kind) if weight == 1 else f"{_family(name, kind)}*{value_text(weight)}"


def _not_negative(typed: object) -> Fraction:
    """Read a number exactly, and refuse a negative one."""
    number = parse_fraction(typed)
    if number < 0:
        raise InputError(f"{typed} is negative. Give 0 or more.")
    return number


def _requirement(typed: str, kind: DieKind) -> Requirement:
    """Read GROUP or GROUP=TOLERANCE."""
    name, equals, tolerance = typed.partition("=")
    if (goal := name.strip().lower()) in (SPREAD, *PROTECTION_GOALS):
        raise InputError(f"{goal} has no ideal to require. Use <<minimise {goal}>>.")
    return Requirement(_family(name, kind, DIPOLE), _not_negative(tolerance) if equals else None)


def _family(typed: str, kind: DieKind, *others: str) -> str:
    """Read the name of a family of groups that the shape has, such as vertices:10, or one of `others`."""
    typed_name, colon, degree = (part.strip() for part in typed.partition(":"))
    name = choose(typed_name, [*FAMILIES, *others], "group")
    degrees = [str(number) for number in vertex_degrees(kind.graph)]
    if colon and name not in BY_DEGREE:
        raise InputError(f"{name} takes no vertex degree. Leave out ':{degree}'.")
    if colon and degree not in degrees:
        raise InputError(
            f"{' or '.join(degrees)} faces meet at each vertex of {a_shape(kind.shape.name)}, never "
            f"'{degree}'. Write {name}:{degrees[-1]}, or just {name}."
        )
    family = f"{name}{colon}{degree}"
    if name in FAMILIES and not len(group_weights(kind.graph, family)):
        lacking = "faces that share an edge" if name == "faces" else family
        raise InputError(f"{a_shape(kind.shape.name)} has no {lacking}. Leave that out.")
    return family


def _pair(typed: object, kind: DieKind) -> Pair:
    """Read two of the die's values, such as 6,9, the lower first. One alone is kept from its own copies."""
    parts = list(typed) if isinstance(typed, list | tuple) else re.split("[,;]", str(typed))
    values = [None if part is None else parse_face_value(part) for part in parts[:2]]
    if len(parts) != 2 and not (len(parts) == 1 and (None in values or kind.face_values.count(*values) > 1)):
        raise InputError(f"'{typed}' is not two values. Write them like 6,9.")
    for value in values:
        if value not in kind.face_values:
            lacking = "re-roll faces" if value is None else f"value {value_text(value)}"
            raise InputError(f"this {kind.name} has no {lacking}. Name two of its values.")
    values.sort(key=kind.face_values.index)
    return values[0], values[-1]
