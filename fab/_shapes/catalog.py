"""Every shape by name. A new one is a builder, and a row here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from fab._base.errors import InputError, choose
from fab._base.wording import with_article
from fab._shapes import blunted, curved, long_dice, orbits
from fab._shapes.isohedra import DIRECTIONS, bipyramid, isohedron, tetrahedron, trapezohedron
from fab._shapes.proportions import Measures, Proportion
from fab._shapes.reading import stretched
from fab._shapes.shape import Shape

MAX_FACES = 120


class Row(NamedTuple):
    """`build` takes the shape's full name, one of the `counts` of outcomes, and each proportion by its key.

    `proportions` may depend on the count. `shown` are the counts worth a place in a gallery.
    """

    build: Callable[..., Shape]
    counts: Sequence[int]
    title: str = ""
    proportions: tuple[Proportion, ...] | Callable[[int], tuple[Proportion, ...]] = ()
    stretches: bool = False
    shown: Sequence[int] = ()

    @property
    def is_family(self) -> bool:
        return len(self.counts) > 1

    def proportions_for(self, count: int) -> tuple[Proportion, ...]:
        return self.proportions(count) if callable(self.proportions) else self.proportions


def _fixed(
    name: str, usual_size: float, title: str, build: Callable[[str, float], Shape] = isohedron
) -> tuple[str, Row]:
    counts = [len(DIRECTIONS[name])]
    return name, Row(lambda name, _: build(name, float(usual_size)), counts, title, (), name == "octahedron")


# fmt: off
CLASSIC = dict([
    _fixed("tetrahedron", 20, "Pyramid", tetrahedron),
    _fixed("cube", 16, "Cube"),
    _fixed("octahedron", 15, "Octahedron"),
    _fixed("dodecahedron", 18, "Dodecahedron"),
    _fixed("rhombic-dodecahedron", 18, "Rhombic d12"),
    _fixed("icosahedron", 20, "Icosahedron"),
    _fixed("tetrakis-hexahedron", 24, "Pointed cube"),
    _fixed("deltoidal-icositetrahedron", 24, "Kite d24"),
    _fixed("rhombic-triacontahedron", 28, "Rhombic d30"),
    _fixed("disdyakis-dodecahedron", 34, "Triangle d48"),
    _fixed("deltoidal-hexecontahedron", 36, "Kite d60"),
    _fixed("pentakis-dodecahedron", 36, "Triangle d60"),
    _fixed("disdyakis-triacontahedron", 50, "Triangle d120"),
    # Only these counts leave a level face on top.
    ("trapezohedron", Row(trapezohedron, range(6, MAX_FACES + 1, 4), "Spindle", (), True, (10, 14))),
    ("bipyramid", Row(bipyramid, range(8, MAX_FACES + 1, 4), "Double pyramid", (), True, (16,))),
])
CATALOG = CLASSIC | {
    "crystal": Row(long_dice.crystal, (*range(3, 16), *range(16, 51, 2)), "Crystal",
        long_dice.crystal_proportions, True, (4, 3, 5, 6, 8, 10, 12)),
    "barrel": Row(long_dice.barrel, range(6, 51, 2), "Barrel",
        long_dice.barrel_proportions, True, (10, 6, 8, 12, 20)),
    "shard": Row(long_dice.shard, [4], "Shard", long_dice.SHARD, True),
    "wedge": Row(long_dice.wedge, [4], "Wedge", long_dice.WEDGE, True),
    "arch": Row(curved.arch, [4], "Arch", curved.ARCH),
    "truncated-tetrahedron": Row(blunted.truncated_tetrahedron, [4], "Blunt d4", blunted.BLUNT_D4),
    "truncated-octahedron": Row(blunted.truncated_octahedron, [8], "Blunt d8", blunted.BLUNT_D8),
    "coin": Row(curved.coin, [2], "Coin", curved.COIN),
    "rounded-cube": Row(curved.ball_cube, [6], "Ball-cornered cube", curved.BALL_CUBE),
    "prism": Row(long_dice.prism, (5, 7), "Flat prism", long_dice.prism_proportions, False, (5, 7)),
    "disphenoid": Row(orbits.disphenoid, [4], "Long pyramid", orbits.DISPHENOID),
    "rhombohedron": Row(orbits.rhombohedron, [6], "Slanted cube", orbits.RHOMBOHEDRON, True),
    "skew-cube": Row(orbits.skew_cube, [6], "Skew cube", orbits.skew(0.5), True),
    "pyritohedron": Row(orbits.pyritohedron, [12], "Pyrite d12", orbits.skew(0.5)),
    "tetartoid": Row(orbits.tetartoid, [12], "Skew d12", orbits.skew(0.5)),
    "triakis-tetrahedron": Row(orbits.triakis_tetrahedron, [12], "Triangle d12"),
    "deltoidal-dodecahedron": Row(orbits.deltoidal_dodecahedron, [12], "Kite d12", orbits.skew(0.5)),
    "hexakis-tetrahedron": Row(orbits.hexakis_tetrahedron, [24], "Skew triangle d24", orbits.skew(0.5)),
    "triakis-octahedron": Row(orbits.triakis_octahedron, [24], "Pointed octahedron"),
    "pentagonal-icositetrahedron": Row(orbits.pentagonal_icositetrahedron, [24], "Pentagon d24"),
    "diploid": Row(orbits.diploid, [24], "Skew kite d24", orbits.skew(0.5)),
    "triakis-icosahedron": Row(orbits.triakis_icosahedron, [60], "Pointed icosahedron"),
    "pentagonal-hexecontahedron": Row(orbits.pentagonal_hexecontahedron, [60], "Pentagon d60"),
    "scalenohedron": Row(orbits.scalenohedron, range(8, 49, 4), "Zigzag double pyramid",
        orbits.skew(0.5), True, (12, 8)),
    "skew-trapezohedron": Row(orbits.skew_trapezohedron, range(6, 49, 2), "Skew spindle",
        orbits.skew(0.3), True, (8, 10)),
}
# fmt: on


def find_shape(name: str, values: int = 1) -> Shape:
    """The shape called `name`, such as `cube` or `bipyramid:16`, in its usual proportions.

    A family named without a face count gets the fewest faces that carry `values` values evenly,
    or failing that the fewest that have room for them.
    """
    return _usual(*kind_and_count(name, values))


def kind_and_count(name: str, values: int = 1) -> tuple[str, int]:
    typed, _, count = name.partition(":")
    kind = choose(typed, CATALOG, "shape")
    counts = CATALOG[kind].counts
    if not count:
        if values == 1 and kind not in CLASSIC:  # no die is named, so the best known one
            return kind, (CATALOG[kind].shown or counts)[0]
        roomy = [faces for faces in counts if faces >= values] or [counts[-1]]
        return kind, next((faces for faces in roomy if faces % values == 0), roomy[0])
    if not CATALOG[kind].is_family:
        raise InputError(f"{with_article(kind)} always has {counts[0]} faces. Leave out ':{count}'.")
    if count.strip() not in map(str, counts):
        comes = "shows a level face on top" if kind in CLASSIC else "is made"
        raise InputError(f"{with_article(kind)} {comes} only with {counts_text(counts)} faces, not {count}.")
    return kind, int(count)


def counts_text(counts: Sequence[int]) -> str:
    """Such as `6, 10, 14 ... 118`; a run with another step follows on."""
    if len(counts) <= 3:
        return " or ".join(map(str, counts))
    step = counts[1] - counts[0]
    run = next((at for at, count in enumerate(counts) if count != counts[0] + at * step), len(counts))
    rest = f", {counts_text(counts[run:])}" if counts[run:] else ""
    return f"{counts[0]}, {counts[1]}, {counts[2]} ... {counts[run - 1]}{rest}"


def offers(kind: str) -> list[tuple[str, str]]:
    """The dice worth showing on a shape: each one's name, and the text that gives it that shape."""
    row = CATALOG[kind]
    first, *others = row.shown or row.counts[:1]
    return [(f"d{first}", kind), *((f"d{count}", f"{kind}:{count}") for count in others)]


def row_of(shape: Shape) -> Row | None:
    """None for a maker's own model."""
    return CATALOG.get(shape.name.partition(":")[0])


def built(kind: str, count: int, measures: Measures, stretch: float = 1.0) -> Shape:
    """A new object, from a number for every proportion. Raises `InputError` if it is no die."""
    row = CATALOG[kind]
    shape = row.build(f"{kind}:{count}" if row.is_family else kind, count, **dict(measures))
    return replace(
        shape if stretch == 1 else stretched(shape, stretch), proportions=measures, stretch=stretch
    )


@lru_cache(maxsize=256)
def changed(kind: str, count: int, measures: Measures, stretch: float) -> Shape:
    usual = _usual(kind, count)
    if (measures, stretch) == (usual.proportions, 1):
        return usual
    recipe = changed, (kind, count, measures, stretch)
    return replace(built(kind, count, measures, stretch), changed_from=usual, recipe=recipe)


@cache
def _usual(kind: str, count: int) -> Shape:
    measures = tuple((own.key, float(own.default)) for own in CATALOG[kind].proportions_for(count))
    return replace(built(kind, count, measures), recipe=(_usual, (kind, count)))
