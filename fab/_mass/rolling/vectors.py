"""Vector sums for compiled code, on tuples, which numba keeps in registers.

numba's cache watches only `tumbling.py`, so a change here takes effect with the next edit there.
"""

from fab._base.arrays import Floats, Vector
from fab._base.compiling import inlined


@inlined
def column(table: Floats, index: int) -> Vector:
    return table[0, index], table[1, index], table[2, index]


@inlined
def set_column(table: Floats, index: int, vector: Vector) -> None:
    table[0, index], table[1, index], table[2, index] = vector


@inlined
def row(table: Floats, index: int) -> Vector:
    return table[index, 0], table[index, 1], table[index, 2]


@inlined
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inlined
def plus(a: Vector, factor: float, b: Vector) -> Vector:
    """Return `a + factor * b`."""
    return a[0] + factor * b[0], a[1] + factor * b[1], a[2] + factor * b[2]


@inlined
def times(a: Vector, b: Vector) -> Vector:
    """Multiply two vectors part by part."""
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@inlined
def turned(fixed: Vector, spin: Vector, time: float) -> Vector:
    """Return a vector fixed in the room as the body sees it after spinning, by Cayley's form."""
    square = dot(spin, spin) * time * time / 4
    half = time / 2 * (1 + square / 3)
    once = cross(fixed, spin)
    return plus(fixed, 2 * half / (1 + half * half * dot(spin, spin)), plus(once, half, cross(once, spin)))
