"""Finds every set of dice whose sum has a given distribution. The one user of sympy.

A die is the polynomial with one term x^value for each face, and a sum of dice is their product. So
the dice are the ways of sharing out the target's irreducible factors that leave each die with the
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
_Powers: TypeAlias = tuple[int, ...]

_MAX_CANDIDATES = 100_000
_MAX_COMBINATIONS = 300_000
_MAX_GENERAL_DEGREE = 120
_MAX_PERIOD = 1200


def sicherman_dice(target: Polynomial, sides: Sequence[int]) -> list[tuple[Polynomial, ...]]:
    """Return every set of dice whose product is `target`, as one polynomial for each of the ascending
    `sides`. The target's coefficients must have no common divisor.
    """
    spare, left_over = divmod(math.prod(sides), sum(target))
    if left_over:
        return []
    factors = _factors(target)
    # A die whose faces all come k times over shows up as a smaller die; `spare` is the product of the k.
    sizes = {n: [n // k for k in range(1, n + 1) if n % k == 0 and spare % k == 0] for n in sides}
    dice = _candidate_dice(factors, {size for options in sizes.values() for size in options})
    choices = {count: [powers for powers in dice if sum(dice[powers]) in sizes[count]] for count in sides}
    solutions = []
    for partition in _partitions(tuple(factors.values()), sides, choices):
        scaled = zip((dice[powers] for powers in partition), sides, strict=True)
        solutions.append(tuple(tuple(faces * count // sum(die) for faces in die) for die, count in scaled))
        if len(solutions) > MAX_SOLUTIONS:
            raise _too_large(f"it has over {MAX_SOLUTIONS:,} solutions")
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
        raise _too_large(f"an irregular distribution may span {_MAX_GENERAL_DEGREE} at most")
    factors.update({_coefficients(factor): copies for factor, copies in rest.factor_list()[1]})
    # Those that set a die's face count come first, so that dice of the wrong size are dropped early.
    return Counter(dict(sorted(factors.items(), key=lambda item: -sum(item[0]))))


def _coefficients(polynomial: Poly) -> Polynomial:
    """Return a sympy polynomial's coefficients, from x^0 up."""
    return tuple(map(int, reversed(polynomial.all_coeffs())))


def _candidate_dice(factors: Counter[Polynomial], sizes: set[int]) -> dict[_Powers, Polynomial]:
    """Return each product of factors that is a die with one of these face counts, keyed by its powers."""
    # A die's face count is the product of its factors' sums, so only those that sum to over 1 change it.
    counting = [factor for factor in factors if sum(factor) > 1]
    starts: list[tuple[_Powers, int]] = [((), 1)]
    for factor in counting:
        counts = range(factors[factor] + 1)
        grown = (((*powers, n), size * sum(factor) ** n) for powers, size in starts for n in counts)
        starts = [(powers, size) for powers, size in grown if any(wanted % size == 0 for wanted in sizes)]
    begun = [powers for powers, size in starts if size in sizes]
    total = len(begun) * math.prod(copies + 1 for factor, copies in factors.items() if sum(factor) == 1)
    if total > _MAX_CANDIDATES:
        raise _too_large(f"it would try {total:,} dice, and the limit is {_MAX_CANDIDATES:,}")

    # At x = 2^width a polynomial is one long number, with a digit for each coefficient. The digits
    # are wide enough that a negative coefficient shows as a large one.
    width = 9 + sum(math.ceil(math.log2(sum(map(abs, factor)))) for factor in factors.elements())
    packed = [sum(part << width * power for power, part in enumerate(factor)) for factor in factors]
    degree = sum(len(factor) - 1 for factor in factors.elements())
    large = ~sum(0xFF << width * power for power in range(degree + 1))
    available = list(factors.values())
    dice = {}

    def extend(powers: _Powers, product: int) -> None:
        """Try every power of each factor still to be chosen, and keep the products that are dice."""
        if len(powers) < len(packed):
            for copies in range(available[len(powers)] + 1):
                product *= packed[len(powers)] if copies else 1
                extend((*powers, copies), product)
        elif not product & large:
            dice[powers] = tuple(product >> place & 0xFF for place in range(0, product.bit_length(), width))

    for powers in begun:
        extend(powers, math.prod(factor**copies for factor, copies in zip(packed, powers, strict=False)))
    return dice


def _partitions(
    copies: _Powers, sides: Sequence[int], choices: dict[int, list[_Powers]]
) -> Iterator[tuple[_Powers, ...]]:
    """Yield every way to use up the factors' `copies`, taking one of `choices[n]` for each n of `sides`.

    Dice of one size take their choices in order, so that no set comes twice.
    """
    last_choices = {powers: index for index, powers in enumerate(choices[sides[-1]])}
    tried = 0

    def share_out(die: int, left: _Powers, first: int) -> Iterator[tuple[_Powers, ...]]:
        """Yield the ways to share `left` among the dice from `die` on, whose choice is `first` or later."""
        nonlocal tried
        if die == len(sides) - 1:
            if last_choices.get(left, -1) >= first:
                yield (left,)
            return
        for index, powers in enumerate(choices[sides[die]][first:], first):
            if (tried := tried + 1) > _MAX_COMBINATIONS:
                raise _too_large(f"the dice combine in over {_MAX_COMBINATIONS:,} ways")
            rest = tuple(have - taken for have, taken in zip(left, powers, strict=True))
            if min(rest, default=0) >= 0:
                for others in share_out(die + 1, rest, index if sides[die + 1] == sides[die] else 0):
                    yield (powers, *others)

    return share_out(0, copies, 0)


def _too_large(reason: str) -> InputError:
    return InputError(f"this search is too large to finish: {reason}. Try fewer dice or fewer faces.")
