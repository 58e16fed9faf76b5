"""Typical densities. Batches differ by a few percent, which changes the mass but hardly the shift."""

from dataclasses import dataclass

from fab._base.errors import InputError, choose
from fab._base.units import parse_number

DENSITIES = {  # g/cm3
    "resin": 1.15,
    "pla": 1.24,
    "petg": 1.27,
    "abs": 1.04,
    "acrylic": 1.19,
    "wood": 0.70,
    "glass": 2.50,
    "stone": 2.65,
    "aluminium": 2.70,
    "titanium": 4.43,
    "zinc": 6.60,
    "pewter": 7.28,
    "steel": 7.85,
    "stainless": 7.95,
    "brass": 8.50,
    "bronze": 8.80,
    "copper": 8.96,
    "silver": 10.36,
    "lead": 11.34,
    "tungsten": 19.25,
    "gold": 19.30,
    "paint": 1.40,
    "water": 1.00,
    "air": 0.0,
}
_OTHER_NAMES = {
    "aluminum": "aluminium",
    "zinc alloy": "zinc",
    "zamak": "zinc",
    "sterling silver": "silver",
    "agate": "stone",
    "quartz": "stone",
    "epoxy": "resin",
}
_MAX_DENSITY = 25.0


@dataclass(frozen=True)
class Material:
    name: str
    density: float  # g/cm3


def find_material(typed: object) -> Material:
    """Return the material that `typed` names, or one of that density in g/cm3."""
    text = str(typed).strip().lower()
    if text[:1].isalpha():
        words = " ".join(text.replace("-", " ").replace("_", " ").split())
        words = "stainless" if words.startswith("stainless") else _OTHER_NAMES.get(words, words)
        name = choose(words, DENSITIES, "material")
        return Material(name, DENSITIES[name])
    density = parse_number(text)
    if not 0 <= density <= _MAX_DENSITY:
        raise InputError(f"a density of {typed} is not possible. Give it in g/cm3: resin is 1.15, brass 8.5.")
    return Material(f"{density:g} g/cm3", density)
