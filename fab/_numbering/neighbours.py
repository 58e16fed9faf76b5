"""Works out where each value lies from the values around it, as someone reads them off a real die."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from fab._base.errors import InputError, raise_together
from fab._base.units import face_key
from fab._base.wording import a_shape, first_few, in_a_list
from fab._numbering.die_kind import DieKind, Placement

_Placed: TypeAlias = dict[int, Fraction | None]  # the value on each face that is known so far

_MOST_STEPS = 60_000
_MOST_NAMED = 6


class Entry(NamedTuple):
    """One face's value, and the values that share an edge with it, clockwise. None is a re-roll."""

    value: Fraction | None
    around: Placement

    def __str__(self) -> str:
        return f"{face_key(self.value)} = [{', '.join(map(face_key, self.around))}]"


def placement_from_neighbours(kind: DieKind, entries: Sequence[Entry]) -> Placement:
    """Return the one numbering that has these entries, or refuse them and name those at fault.

    It is turned to a fixed position, so neither the order of the entries nor where each starts matters.
    Entries that follow from the others may be left out.
    """
    raise_together([InputError(fault) for fault in _plain_faults(kind, entries)])
    search = _Search(kind)
    found = search.distinct(entries)
    if search.steps_left <= 0:
        raise InputError("these neighbours leave too many ways open. List every value, or give `faces`.")
    if not found:
        raise InputError(_contradiction(kind, entries, search.stuck_at))
    if len(found) == 1 and len(found[0]) == kind.graph.sides:
        return tuple(found[0][face] for face in range(kind.graph.sides))
    unlisted = Counter(kind.face_values) - Counter(entry.value for entry in entries)
    if not unlisted:
        raise InputError(
            f"these neighbours fit {a_shape(kind.shape.name)} in more than one way, since they do not tell "
            "its unlike edges apart. List its `faces` instead, or copy the die in the studio."
        )
    unseen = Counter(kind.face_values) - Counter(found[0].values())
    raise InputError(
        "too few values are listed to number the whole die. Add the neighbours of "
        f"{first_few(list(map(face_key, unseen or unlisted)), _MOST_NAMED)}."
    )


def _rings(kind: DieKind) -> list[tuple[int, ...]]:
    """Return each outcome's neighbours clockwise, for someone who looks down on the die as it shows that one.

    A d4 then lies on the outcome's face, so it is seen from behind.
    """
    rings = enumerate(kind.graph.neighbours_clockwise)
    return [ring[::-1] if kind.shape.lies_on_own_face(face) else ring for face, ring in rings]


def _plain_faults(kind: DieKind, entries: Sequence[Entry]) -> Iterator[str]:
    """Yield what is wrong with single entries, or between two, whatever the die's numbering."""
    copies, listed = Counter(kind.face_values), Counter(entry.value for entry in entries)
    sizes = sorted({len(ring) for ring in kind.graph.neighbours})
    for value, count in listed.items():
        if copies[value] and count != copies[value]:
            faces = "one face" if copies[value] == 1 else f"{copies[value]} faces"
            lists = "one list" if copies[value] == 1 else "a list for each, all in one more pair of brackets"
            yield f"{face_key(value)} is on {faces} of this {kind.name}, so give it {lists}."
    beside = {
        value: {near for each in entries if each.value == value for near in each.around} for value in listed
    }
    for entry in entries:
        named = Counter((entry.value, *entry.around))
        if strangers := [face_key(value) for value in named if not copies[value]]:
            yield f"{entry}: this {kind.name} has no {in_a_list(strangers)}."
        elif len(entry.around) not in sizes:
            wanted = " or ".join(map(str, sizes))
            yield f"{entry}: each face of {a_shape(kind.shape.name)} shares an edge with {wanted} others."
        elif repeated := named - copies:
            yield f"{entry}: it names {in_a_list(list(map(face_key, repeated)))} too often."
        elif silent := [near for near in entry.around if entry.value not in beside.get(near, {entry.value})]:
            others = in_a_list(list(map(face_key, dict.fromkeys(silent))))
            yield f"{entry}: but {face_key(entry.value)} is not among the neighbours of {others}."


def _contradiction(kind: DieKind, entries: Sequence[Entry], stuck_at: Entry | None) -> str:
    """Return a message that names the reversed entries, or any without which the rest fit, or `stuck_at`."""
    if turned := _reversed_entries(kind, entries):
        named = first_few(list(map(str, turned)), _MOST_NAMED)
        return f"no {kind.name} has these neighbours. These run anticlockwise, against the rest: {named}."
    search, faults = _Search(kind), []
    for value in dict.fromkeys(entry.value for entry in entries):
        if search.steps_left > 0 and search.distinct([entry for entry in entries if entry.value != value]):
            faults.append(face_key(value))
    if 0 < len(faults) <= _MOST_NAMED:
        return (
            f"no {kind.name} has these neighbours: those of {' or '.join(faults)} cannot lie among the "
            "others. Read them again."
        )
    return (
        f"no {kind.name} has these neighbours, and more than one entry is wrong. They first fail to fit "
        f"near {stuck_at}: read that face and those around it again."
    )


def _reversed_entries(kind: DieKind, entries: Sequence[Entry]) -> list[Entry]:
    """Return the entries that run against most of the others, if that is all that is wrong."""
    found = _Search(kind, either_way=True).distinct(entries)
    if not found:
        return []
    placed = found[0]
    there = {
        Entry(placed[face], tuple(placed[near] for near in ring))
        for face, ring in enumerate(_rings(kind))
        if placed.keys() >= {face, *ring}
    }

    def against(way: int) -> list[Entry]:
        starts = ({Entry(entry.value, ring) for ring in _starts(entry.around[::way])} for entry in entries)
        return [entry for entry, each in zip(entries, starts, strict=True) if there.isdisjoint(each)]

    return min(against(1), against(-1), key=len)


def _starts(around: Placement) -> list[Placement]:
    """Return a ring of values as it reads from each of its places."""
    return list(dict.fromkeys(around[start:] + around[:start] for start in range(len(around) or 1)))


class _Search:
    """Lays entries on a die's faces, each beside those that are laid, and goes back where one cannot fit.

    `stuck_at` is the entry that would not fit when the most had been laid. With `either_way`, an entry may
    also run anticlockwise.
    """

    def __init__(self, kind: DieKind, *, either_way: bool = False) -> None:
        self._ways = (1, -1) if either_way else (1,)
        self._kind, self._rings, self._copies = kind, _rings(kind), Counter(kind.face_values)
        self._ranks = {value: rank for rank, value in enumerate(self._copies)}
        self._most_laid = -1
        self.stuck_at: Entry | None = None
        self.steps_left = _MOST_STEPS

    def distinct(self, entries: Sequence[Entry]) -> list[_Placed]:
        """Return up to two numberings with these entries that are not turns of one another; maybe partial."""
        waiting: dict[Fraction | None, list[Entry]] = {}
        for entry in entries:
            waiting.setdefault(entry.value, []).append(entry)
        found: list[_Placed] = []
        for placed in self._numberings({}, frozenset(), waiting):
            if (turned := self._in_fixed_position(self._with_last_value(placed))) not in found:
                found.append(turned)
            if len(found) > 1:
                break
        return found

    def _numberings(
        self, placed: _Placed, laid: frozenset[int], waiting: dict[Fraction | None, list[Entry]]
    ) -> Iterator[_Placed]:
        """Yield each way to lay the `waiting` entries too. The faces in `laid` have theirs already."""
        if not waiting:
            yield placed
            return
        ready = [face for face, value in placed.items() if face not in laid and value in waiting]
        if ready:
            face = max(ready, key=lambda face: sum(near in placed for near in self._rings[face]))
            choices = [(face, entry) for entry in dict.fromkeys(waiting[placed[face]])]
        else:  # any turn of the die will do for the first entry
            faces = range(len(self._rings)) if placed else set(self._kind.graph.turns.min(axis=0).tolist())
            choices = [(face, next(iter(waiting.values()))[0]) for face in faces if face not in placed]
        if choices and len(laid) > self._most_laid:
            self._most_laid, self.stuck_at = len(laid), choices[0][1]
        for face, entry in choices:
            left = list(waiting[entry.value])
            left.remove(entry)
            others = {value: each for value, each in (waiting | {entry.value: left}).items() if each}
            for around in (ring for way in self._ways for ring in _starts(entry.around[::way])):
                self.steps_left -= 1
                if self.steps_left <= 0:
                    return
                if more := self._with_entry(placed, face, Entry(entry.value, around)):
                    yield from self._numberings(more, laid | {face}, others)

    def _with_entry(self, placed: _Placed, face: int, entry: Entry) -> _Placed | None:
        """Return `placed` with this entry on the face, from its first edge on; or None if it cannot be."""
        if len(self._rings[face]) != len(entry.around):
            return None
        pairs = dict(zip((face, *self._rings[face]), (entry.value, *entry.around), strict=True))
        if any(placed.get(at, value) != value for at, value in pairs.items()):
            return None
        more, new = placed | pairs, {value for at, value in pairs.items() if at not in placed}
        values = list(more.values())
        return None if any(values.count(value) > self._copies[value] for value in new) else more

    def _with_last_value(self, placed: _Placed) -> _Placed:
        """Return `placed` with its empty faces filled, if only one value is left for them."""
        left = list(self._copies - Counter(placed.values()))
        return dict.fromkeys(range(len(self._rings)), left[0]) | placed if len(left) == 1 else placed

    def _in_fixed_position(self, placed: _Placed) -> _Placed:
        """Return the turn of a numbering that has the highest values on the first faces."""
        ranks = [self._ranks[placed[face]] if face in placed else -1 for face in range(len(self._rings))]
        turn = max(self._kind.graph.turns.tolist(), key=lambda turn: [ranks[face] for face in turn])
        return {face: placed[source] for face, source in enumerate(turn) if source in placed}
