"""Options that do nothing without another, and are named rather than dropped in silence."""

from collections.abc import Iterator, Sequence

from fab._base.findings import Finding
from fab._job.die_job import DieJob
from fab._job.options import OPTIONS


def unused_options(dice: Sequence[DieJob]) -> list[list[Finding]]:
    """Return, for each die, findings for its options that have no effect on any die that has them."""

    def given(die: DieJob) -> Iterator[tuple[str, bool]]:
        levels = {die.settings.given: die.settings} | {
            face.given: face for face in die.faces.values() if face.given
        }
        for key, option in OPTIONS.items():
            if option.needs and any(key in keys for keys in levels):
                yield key, any(option.needs.is_met(settings) for settings in levels.values())

    by_die = [dict(given(die)) for die in dice]
    used = {key for options in by_die for key, is_used in options.items() if is_used}
    return [_findings([key for key in options if key not in used]) for options in by_die]


def _findings(keys: list[str]) -> list[Finding]:
    """Return one finding for each unmet need, naming the options among `keys` that have it."""
    by_need: dict[str, list[str]] = {}
    for key in keys:
        if need := OPTIONS[key].needs:
            by_need.setdefault(need.wording, []).append(f"<<{key}>>")
    return [
        Finding(
            "unused-option",
            "info",
            f"{' and '.join(named)} {'have' if named[1:] else 'has'} no effect without {need}.",
        )
        for need, named in by_need.items()
    ]
