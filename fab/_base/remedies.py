"""The one search for the least change that mends a die, and the refusal that names what it finds."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from fab._base.errors import InputError, Remedy, placed, wording_of
from fab._base.wording import capitalised

Candidate = TypeVar("Candidate")


class Offer(NamedTuple):
    """A clause of advice, such as "use <<depth 0.5>> or less", and the settings that it stands for."""

    words: str
    remedy: Remedy | None = None


def from_first_passing(
    candidates: Sequence[Candidate], passes: Callable[[Candidate], object]
) -> Sequence[Candidate]:
    """Return the candidates from the first that passes onwards, or none. The least change comes first.

    A test is slow and an early candidate usually passes. So it tries those at 0, 1, 3, 7 and so on, and then
    bisects the last gap.
    """
    start = place = 0
    while start < len(candidates):
        if passes(candidates[place]):
            return candidates[bisect_left(candidates, True, start, place, key=lambda c: bool(passes(c))) :]
        start, place = place + 1, min(2 * place + 1, len(candidates) - 1)
    return candidates[:0]


class RemediableError(InputError):
    """A refusal by one stage, which knows what might help. Only the whole chain of stages knows what does.

    Each of `ways` has the offers for one setting, the least change first. `besides` is advice in words, to
    follow those that work. If none does, the `last_resorts` are tried, and the last is given untried.
    Both may be generators, so that nothing is worked out unless the advice is wanted.
    """

    def __init__(
        self,
        cause: str,
        ways: Iterable[Iterable[Offer]],
        last_resorts: Iterable[Offer],
        *,
        besides: str = "",
        option: str,
        face: str | None = None,
    ) -> None:
        super().__init__(cause, option=option)
        placed(self, face=face)
        self._ways, self._last_resorts, self._besides = ways, last_resorts, besides

    def with_advice(self, works: Callable[[Remedy], bool]) -> InputError:
        """Return the refusal with the least offer of each way for which the die is seen to build."""

        def least(offers: Iterable[Offer]) -> Sequence[Offer]:
            return from_first_passing(list(offers), lambda offer: offer.remedy and works(offer.remedy))[:1]

        if found := [offer for way in self._ways for offer in least(way)]:
            if self._besides:
                found.append(Offer(self._besides))
        else:
            *tried, untried = self._last_resorts
            found = list(least(tried)) or [untried]
        advice = ", or ".join(offer.words for offer in found)
        (problem,) = self.problems
        error = InputError(
            f"{wording_of(self)} {capitalised(advice)}.",
            option=problem.option,
            remedies=[offer.remedy for offer in found if offer.remedy],
        )
        return placed(error, face=problem.face)
