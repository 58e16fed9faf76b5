"""Every shape by name. A new one is a builder, and a row here."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from fab._base.errors import InputError, choose
from fab._base.wording import with_article
from fab._shapes import curved, isohedra, long_dice, orbits
from fab._shapes.from_solid import stretched
from fab._shapes.isohedra import DIRECTIONS, bipyramid, isohedron, tetrahedron, trapezohedron
from fab._shapes.shape import Measures, Proportion, Shape

MAX_FACES = 120


class CatalogRow(NamedTuple):
    """A shape, or a family of shapes with several `counts` of outcomes. A gallery has those `shown`.

    `build` takes the full name, a count and each proportion by key. `proportions` may depend on the count.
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
    name: str,
    usual_size: float,
    title: str,
    build: Callable[[str, float], Shape] = isohedron,
    stretches: bool = False,
) -> tuple[str, CatalogRow]:
    """Return the name and row of an isohedron that has one face count and no proportions."""
    row = CatalogRow(
        lambda name, _: build(name, float(usual_size)), [len(DIRECTIONS[name])], title, stretches=stretches
    )
    return name, row


# fmt: off
CLASSIC = dict([
    _fixed("tetrahedron", 20, "Pyramid", tetrahedron),
    _fixed("cube", 16, "Cube"),
    _fixed("octahedron", 15, "Octahedron", stretches=True),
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
    ("trapezohedron", CatalogRow(trapezohedron, range(6, MAX_FACES + 1, 4), "Spindle", (), True, (10, 14))),
    ("bipyramid", CatalogRow(bipyramid, range(8, MAX_FACES + 1, 4), "Double pyramid", (), True, (16,))),
])
CATALOG = CLASSIC | {
    "crystal": CatalogRow(long_dice.crystal, (*range(3, 16), *range(16, 51, 2)), "Crystal",
        long_dice.crystal_proportions, True, (4, 3, 5, 6, 8, 10, 12)),
    "barrel": CatalogRow(long_dice.barrel, range(6, 51, 2), "Barrel",
        long_dice.barrel_proportions, True, (10, 6, 8, 12, 20)),
    "shard": CatalogRow(long_dice.shard, [4], "Shard", long_dice.SHARD, True),
    "wedge": CatalogRow(long_dice.wedge, [4], "Wedge", long_dice.WEDGE, True),
    "arch": CatalogRow(curved.arch, [4], "Arch", curved.ARCH),
    "truncated-tetrahedron": CatalogRow(isohedra.truncated_tetrahedron, [4], "Blunt d4", isohedra.BLUNT_D4),
    "truncated-octahedron": CatalogRow(isohedra.truncated_octahedron, [8], "Blunt d8", isohedra.BLUNT_D8),
    "coin": CatalogRow(curved.coin, [2], "Coin", curved.COIN),
    "rounded-cube": CatalogRow(curved.ball_cube, [6], "Ball-cornered cube", curved.BALL_CUBE),
    "prism": CatalogRow(long_dice.prism, (5, 7), "Flat prism", long_dice.prism_proportions, False, (5, 7)),
    "disphenoid": CatalogRow(orbits.disphenoid, [4], "Long pyramid", orbits.DISPHENOID),
    "rhombohedron": CatalogRow(orbits.rhombohedron, [6], "Slanted cube", orbits.RHOMBOHEDRON, True),
    "skew-cube": CatalogRow(orbits.skew_cube, [6], "Skew cube", orbits.SKEW, True),
    "pyritohedron": CatalogRow(orbits.pyritohedron, [12], "Pyrite d12", orbits.SKEW),
    "tetartoid": CatalogRow(orbits.tetartoid, [12], "Skew d12", orbits.SKEW),
    "triakis-tetrahedron": CatalogRow(orbits.triakis_tetrahedron, [12], "Triangle d12"),
    "deltoidal-dodecahedron": CatalogRow(orbits.deltoidal_dodecahedron, [12], "Kite d12", orbits.SKEW),
    "hexakis-tetrahedron": CatalogRow(orbits.hexakis_tetrahedron, [24], "Skew triangle d24", orbits.SKEW),
    "triakis-octahedron": CatalogRow(orbits.triakis_octahedron, [24], "Pointed octahedron"),
    "pentagonal-icositetrahedron": CatalogRow(orbits.pentagonal_icositetrahedron, [24], "Pentagon d24"),
    "diploid": CatalogRow(orbits.diploid, [24], "Skew kite d24", orbits.SKEW),
    "triakis-icosahedron": CatalogRow(orbits.triakis_icosahedron, [60], "Pointed icosahedron"),
    "pentagonal-hexecontahedron": CatalogRow(orbits.pentagonal_hexecontahedron, [60], "Pentagon d60"),
    "scalenohedron": CatalogRow(orbits.scalenohedron, range(8, 49, 4), "Zigzag double pyramid",
        orbits.SKEW, True, (12, 8)),
    "skew-trapezohedron": CatalogRow(orbits.skew_trapezohedron, range(6, 49, 2), "Skew spindle",
        orbits.SLIGHT_SKEW, True, (8, 10)),
}
# fmt: on


def find_shape(name: str, values: int = 1) -> Shape:
    """Return the shape called `name`, such as `cube` or `bipyramid:16`, in its usual proportions.

    A family named without a face count gets the fewest faces that carry `values` values evenly,
    or failing that the fewest that have room for them.
    """
    return _usual_shape(*kind_and_count(name, values))


def kind_and_count(name: str, values: int = 1) -> tuple[str, int]:
    """Return the catalogue key and the face count that a typed name means, chosen as `find_shape` says."""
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
        raise InputError(f"{with_article(kind)} {comes} only with {_counts_text(counts)} faces, not {count}.")
    return kind, int(count)


def _counts_text(counts: Sequence[int]) -> str:
    """Return face counts as text, such as `6, 10, 14 ... 118`. A run with another step follows on."""
    if len(counts) <= 3:
        return " or ".join(map(str, counts))
    step = counts[1] - counts[0]
    run = next((at for at, count in enumerate(counts) if count != counts[0] + at * step), len(counts))
    rest = f", {_counts_text(counts[run:])}" if counts[run:] else ""
    return f"{counts[0]}, {counts[1]}, {counts[2]} ... {counts[run - 1]}{rest}"


def offers(kind: str) -> list[tuple[str, str]]:
    """Return the dice worth showing on a shape: each one's name, and the text that gives it that shape."""
    row = CATALOG[kind]
    first, *others = row.shown or row.counts[:1]
    return [(f"d{first}", kind), *((f"d{count}", f"{kind}:{count}") for count in others)]


def row_of(shape: Shape) -> CatalogRow | None:
    """Return the shape's row of the catalogue, or None for a maker's own model."""
    return CATALOG.get(shape.name.partition(":")[0])


def build_shape(kind: str, count: int, measures: Measures, stretch: float = 1.0) -> Shape:
    """Build a new `Shape` from a number for every proportion. Raises `InputError` if it is no die."""
    row = CATALOG[kind]
    shape = row.build(f"{kind}:{count}" if row.is_family else kind, count, **dict(measures))
    shape = shape if stretch == 1 else stretched(shape, stretch)
    return replace(shape, proportions=measures, stretch=stretch)


@lru_cache(maxsize=256)
def cached_shape(kind: str, count: int, measures: Measures, stretch: float) -> Shape:
    """Return the shape with these proportions and stretch, as the same object for the same arguments."""
    usual = _usual_shape(kind, count)
    if (measures, stretch) == (usual.proportions, 1):
        return usual
    recipe = cached_shape, (kind, count, measures, stretch)
    return replace(build_shape(kind, count, measures, stretch), changed_from=usual, recipe=recipe)


@cache
def _usual_shape(kind: str, count: int) -> Shape:
    """Return the one shared `Shape` with the usual proportions."""
    measures = tuple((each.key, float(each.default)) for each in CATALOG[kind].proportions_for(count))
    return replace(build_shape(kind, count, measures), recipe=(_usual_shape, (kind, count)))
