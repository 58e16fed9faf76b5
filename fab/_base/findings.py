"""Things a maker should know that do not stop the work."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from fab._base.errors import Remedy
from fab._base.wording import as_flag, spelt

Severity: TypeAlias = Literal["info", "warning", "error"]
_GRAVEST_FIRST = ("error", "warning", "info")


@dataclass(frozen=True)
class Finding:
    """`code` is stable, for scripts; `message` is for people and says what to do."""

    code: str
    severity: Severity
    message: str
    # `message` with its options not yet spelt; then what `with_remedies` and `with_shared_cause` add.
    _wording: str = field(default="", repr=False, compare=False)
    _remedies: tuple[Remedy, ...] = field(default=(), repr=False, compare=False)
    _cause: str = field(default="", repr=False, compare=False)
    _detail: str = field(default="", repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_wording", self._wording or self.message)
        object.__setattr__(self, "message", spelt(self.message, as_flag))


class FindingGroup(NamedTuple):
    """The findings of several `dice` that have one cause, to be told once. Options are not yet spelt.

    `details` pairs some of the dice with what is particular to them. Each of `remedies` would end the finding
    on all of the dice.
    """

    severity: Severity
    dice: list[str]
    wording: str
    details: list[tuple[list[str], str]]
    remedies: list[Remedy]


def with_remedies(finding: Finding, *remedies: Remedy) -> Finding:
    """Return `finding` with the settings that its message names, any one of which would end it."""
    return replace(finding, _remedies=remedies)


def with_shared_cause(finding: Finding, cause: str, detail: str = "") -> Finding:
    """Return `finding` fit to be grouped: `cause` is what its group is told, and `detail` is for its die."""
    return replace(finding, _cause=cause, _detail=detail)


def finding_parts(finding: Finding) -> tuple[str, str, str, tuple[Remedy, ...]]:
    """Return a finding's whole wording, shared cause, detail and remedies, with options not yet spelt."""
    return finding._wording, finding._cause or finding._wording, finding._detail, finding._remedies


def grouped(findings: Iterable[tuple[str, Finding]]) -> list[FindingGroup]:
    """Return one group for each cause among these (die, finding) pairs, the gravest first."""
    by_cause: dict[str, list[tuple[str, Finding]]] = {}
    for die, finding in findings:
        by_cause.setdefault(finding._cause or finding._wording, []).append((die, finding))
    groups = [_group(cause, members) for cause, members in by_cause.items()]
    return sorted(groups, key=lambda group: _GRAVEST_FIRST.index(group.severity))


def _group(cause: str, members: list[tuple[str, Finding]]) -> FindingGroup:
    """Return the (die, finding) pairs of one cause as a group, with a line for each different detail."""
    severity = min((finding.severity for _, finding in members), key=_GRAVEST_FIRST.index)
    by_die: dict[str, dict[str, None]] = {}
    for die, finding in members:
        by_die.setdefault(die, {})[finding._detail] = None
    offers = [finding._remedies for _, finding in members]
    remedies = [remedy for remedy in offers[0] if all(remedy in others for others in offers)]
    if len({finding._wording for _, finding in members}) == 1:
        return FindingGroup(severity, list(by_die), members[0][1]._wording, [], remedies)
    lines: dict[str, list[str]] = {}
    for die, details in by_die.items():
        lines.setdefault("; ".join(details), []).append(die)
    by_line = [(dice, line) for line, dice in lines.items() if line]
    return FindingGroup(severity, list(by_die), cause, by_line, remedies)
