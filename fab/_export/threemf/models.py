"""What a 3MF holds: models made of coloured parts."""

from collections.abc import Sequence
from dataclasses import dataclass

from fab._base.arrays import Mesh, Vector


@dataclass(frozen=True, eq=False)
class Part:
    """`material` is as `--material` takes it, or empty if none was chosen."""

    name: str
    colour: str  # as #rrggbb
    mesh: Mesh
    material: str = ""


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    parts: tuple[Part, ...]


Placed = Sequence[tuple[Model, Vector]]


def base_materials(placed: Placed) -> dict[tuple[str, str], str]:
    """A name for each pair of a colour and a material, in the order met: the material's, or a part's."""
    names: dict[tuple[str, str], str] = {}
    for part in (part for model, _ in placed for part in model.parts):
        names.setdefault((part.colour, part.material), part.material or part.name)
    return names


def palette(placed: Placed) -> list[str]:
    """The colours in the order met, which is the order of the filaments."""
    return list(dict.fromkeys(part.colour for model, _ in placed for part in model.parts))
