"""Reads the options that showing and solving layouts share: the die, and the defects to guard against."""

from collections.abc import Iterable

from fab._base.errors import InputError, about_option
from fab._base.kinds import Length, Percent
from fab._job.die_job import shape_named
from fab._job.options import OPTIONS
from fab._mass.bias.protection import Defects, usual_defects
from fab._numbering.die_kind import DieKind, die_kind
from fab._shapes.shape import Shape

_MOST_SHIFT = 0.5  # of the way from the centre to the nearest face


def read_die(die: str, shape: object, values: str | Iterable[object] | None) -> DieKind:
    """Read a die's name, with any shape and values as they were typed."""
    with about_option("values"):
        numbers = None if values is None else OPTIONS["values"].kind.read(values)
    if isinstance(shape, Shape):  # from the studio, with the die's own proportions
        return die_kind(die, shape, numbers)
    with about_option("shape"):
        chosen = None if shape is None else OPTIONS["shape"].kind.read(shape)
    return die_kind(die, shape_named(chosen), numbers)


def read_defects(shape: Shape, size: object, shift: object, squash: object) -> Defects:
    """Read the options `size`, `shift` and `squash`. Each that is None is the usual one for this shape."""
    with about_option("size"):
        defects = usual_defects(shape, shape.size.nominal if size is None else Length(1, 1000).read(size))
    if shift is not None:
        with about_option("shift"):
            defects = defects._replace(shift=Length(0, 1000).read(shift))
            most = _MOST_SHIFT * float(shape.solid.offsets.min()) * shape.scale_for(defects.size)
            if defects.shift > most:
                raise InputError(
                    f"at a size of {defects.size:g} mm, no bubble moves the centre of gravity so far. "
                    f"Give up to {most:.2g} mm, or a length such as 40um."
                )
    if squash is not None:
        with about_option("squash"):
            defects = defects._replace(squash=Percent(0, 50).read(squash))
    return defects
