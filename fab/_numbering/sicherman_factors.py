"""Finds every set of dice whose sum has a given distribution. The one user of sympy.

A die is the polynomial with one term x^value for each face, and a sum of dice is their product. So
the dice are the ways of dealing out the target's irreducible factors that leave each hand with the
right number of faces and no negative coefficient.
"""

import cmath
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from sympy import Poly, Symbol, cyclotomic_poly

from fab._base.errors import InputError

MAX_SOLUTIONS = 10_000

# Coefficients from x^0 up. For a die, how many faces show its lowest value, the next, and so on.
Polynomial: TypeAlias = tuple[int, ...]
# How many copies of each factor a die takes.
_Hand: TypeAlias = tuple[int, ...]

_MAX_HANDS = 100_000
_MAX_DEALS = 300_000
_MAX_GENERAL_DEGREE = 120
_MAX_PERIOD = 1200
_TOO_LARGE = "this search is too large to finish: {}. Try fewer dice or fewer faces."


def sicherman_dice(target: Polynomial, sides: Sequence[int]) -> list[tuple[Polynomial, ...]]:
    """Every solution once, as one polynomial for each of `sides`, which must be in ascending order.

    The target's coefficients must have no common divisor.
    """
    spare, left_over = divmod(math.prod(sides), sum(target))
    if left_over:
        return []
    factors = _factors(target)
    # A die whose faces all come k times over shows up as a smaller die; `spare` is the product of the k.
    sizes = {
        count: [count // k for k in range(1, count + 1) if count % k == 0 == spare % k] for count in sides
    }
    dice = _candidate_dice(factors, {size for options in sizes.values() for size in options})
    hands = {count: [hand for hand in dice if sum(dice[hand]) in sizes[count]] for count in sides}
    solutions = []
    for deal in _deals(tuple(factors.values()), sides, hands):
        scaled = zip((dice[hand] for hand in deal), sides, strict=True)
        solutions.append(tuple(tuple(faces * count // sum(die) for faces in die) for die, count in scaled))
        if len(solutions) > MAX_SOLUTIONS:
            raise InputError(_TOO_LARGE.format(f"it has over {MAX_SOLUTIONS:,} solutions"))
    return solutions


def _factors(target: Polynomial) -> Counter[Polynomial]:
    """Return the target's irreducible factors and their counts. Cyclotomic ones are divided out first, since
    ordinary dice have no others and general factoring is very slow to tell them apart.
    """
    x = Symbol("x")
    rest, factors = Poly(target[::-1], x), Counter[Polynomial]()
    shares = [weight / sum(target) for weight in target]
    for period in range(2, min(_MAX_PERIOD, 5 * len(target)) + 1):
        root = cmath.exp(1j * math.tau / period)
        if rest.degree() and abs(sum(share * root**power for power, share in enumerate(shares))) < 1e-9:
            cyclotomic = cyclotomic_poly(period, x, polys=True)
            while (division := rest.div(cyclotomic, auto=False))[1].is_zero:
                rest = division[0]
                factors[_coefficients(cyclotomic)] += 1
    if rest.degree() > _MAX_GENERAL_DEGREE:
        raise InputError(
            _TOO_LARGE.format(f"an irregular distribution may span {_MAX_GENERAL_DEGREE} at most")
        )
    factors.update({_coefficients(factor): copies for factor, copies in rest.factor_list()[1]})
    # Those that set a die's face count come first, so that hands of the wrong size are dropped early.
    return Counter(dict(sorted(factors.items(), key=lambda item: -sum(item[0]))))


def _coefficients(polynomial: Poly) -> Polynomial:
    return tuple(map(int, reversed(polynomial.all_coeffs())))


def _candidate_dice(factors: Counter[Polynomial], sizes: set[int]) -> dict[_Hand, Polynomial]:
    """Return every hand of factors whose product is a die with one of these numbers of faces."""
    counting = [factor for factor in factors if sum(factor) > 1]
    starts: list[tuple[_Hand, int]] = [((), 1)]
    for factor in counting:
        grown = (
            ((*hand, n), size * sum(factor) ** n) for hand, size in starts for n in range(factors[factor] + 1)
        )
        starts = [(hand, size) for hand, size in grown if any(wanted % size == 0 for wanted in sizes)]
    begun = [hand for hand, size in starts if size in sizes]
    total = len(begun) * math.prod(copies + 1 for factor, copies in factors.items() if sum(factor) == 1)
    if total > _MAX_HANDS:
        raise InputError(_TOO_LARGE.format(f"it would try {total:,} dice, and the limit is {_MAX_HANDS:,}"))

    # At x = 2^width a polynomial is one long number, with a digit for each coefficient. The digits
    # are wide enough that a negative coefficient shows as a large one.
    width = 9 + sum(
        copies * math.ceil(math.log2(sum(map(abs, factor)))) for factor, copies in factors.items()
    )
    packed = [sum(part << width * power for power, part in enumerate(factor)) for factor in factors]
    degree = sum(copies * (len(factor) - 1) for factor, copies in factors.items())
    large = ~sum(0xFF << width * power for power in range(degree + 1))
    available = list(factors.values())
    dice = {}

    def extend(hand: _Hand, product: int) -> None:
        if len(hand) < len(packed):
            for copies in range(available[len(hand)] + 1):
                product *= packed[len(hand)] if copies else 1
                extend((*hand, copies), product)
        elif not product & large:
            dice[hand] = tuple(product >> place & 0xFF for place in range(0, product.bit_length(), width))

    for hand in begun:
        extend(hand, math.prod(factor**copies for factor, copies in zip(packed, hand, strict=False)))
    return dice


def _deals(copies: _Hand, sides: Sequence[int], hands: dict[int, list[_Hand]]) -> Iterator[tuple[_Hand, ...]]:
    """Every way to use up the factors. Dice of one size take their hands in order, so none comes twice."""
    last_hands = {hand: index for index, hand in enumerate(hands[sides[-1]])}
    tried = 0

    def deal(die: int, left: _Hand, first: int) -> Iterator[tuple[_Hand, ...]]:
        nonlocal tried
        if die == len(sides) - 1:
            if last_hands.get(left, -1) >= first:
                yield (left,)
            return
        for index, hand in enumerate(hands[sides[die]][first:], first):
            if (tried := tried + 1) > _MAX_DEALS:
                raise InputError(_TOO_LARGE.format(f"the dice combine in over {_MAX_DEALS:,} ways"))
            rest = tuple(have - taken for have, taken in zip(left, hand, strict=True))
            if min(rest, default=0) >= 0:
                for others in deal(die + 1, rest, index if sides[die + 1] == sides[die] else 0):
                    yield (hand, *others)

    return deal(0, copies, 0)
