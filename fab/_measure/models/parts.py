"""One object of a model file, with what the file says of it."""

from dataclasses import dataclass

from fab._base.arrays import Mesh
from fab._mass.materials import Material

_LONGEST_NAME = 80


@dataclass(frozen=True, eq=False)
class Part:
    """`names` has that of the group that it is in, and then its own; either may be missing."""

    mesh: Mesh
    names: tuple[str, ...] = ()
    material: Material | None = None


def printable_names(*names: str) -> tuple[str, ...]:
    """Those that are not blank, each on one line and without control characters."""
    plain = ("".join(char if char.isprintable() else " " for char in name).split() for name in names)
    return tuple(dict.fromkeys(" ".join(words)[:_LONGEST_NAME] for words in plain if words))


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count > 1)}"
