"""The compiled inner loop of the simulator: one convex body bouncing on a level table.

Where the body is on the table and which way it faces do not matter, so the whole state is kept in
the body's own frame: the direction `up`, the centroid's height, its velocity and the angular
momentum. Mass and gravity are 1.

Each step of a throw needs the last, so many throws run side by side, one in each lane. The processor
then does `_resolve_contact` and `_advance` for several lanes at once, as long as they hold no inner loop.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, Vector
from fab._base.compiling import compiled, inlined
from fab._mass.rolling.body import Body
from fab._mass.rolling.surfaces import Surface

UNSETTLED = -1

_LONGEST_THROW = 2000.0  # about a minute, for a 20 mm die
_MOST_STEPS = 300_000  # a fast spin shortens the steps, so the clock alone would not end a needle's throw
# A body on a curve can stop anywhere. It has, if it turns less than this in radians over so long a time.
_STILL_TURN, _STILL_TIME, _STILL_SPIN = 0.02, 50.0, 0.3
_IMPULSES_PER_STEP = 8
_LONGEST_TURN = 0.4  # radians in one step of free flight
# Point contacts would let a die spin on a corner, or a round one roll, for ever.
_CONTACT_DRAG = 0.05

_LANES = 32
_TRIED_CORNERS = 8  # above this many corners a busy lane, walking downhill beats trying each corner
_NUMBER, _COUNT, _VECTOR = ("f8", _LANES), ("i8", _LANES), ("f8", (3, _LANES))
_Lanes: TypeAlias = Any  # one record of `_STATE`
# Every field has 8-byte items and the lanes as its last axis, so that a lane can be copied as one column.
_STATE = np.dtype(
    [
        ("throw", _COUNT),
        ("up", _VECTOR),
        ("velocity", _VECTOR),
        ("momentum", _VECTOR),
        ("spin", _VECTOR),
        ("height", _NUMBER),
        ("energy", _NUMBER),  # infinite within a step
        ("clock", _NUMBER),
        ("steps", _COUNT),
        # `up` and the clock when it was last seen to move.
        ("moved_up", _VECTOR),
        ("moved_at", _NUMBER),
        # The step in hand: its length, how many more impulses it may try, and how many it has had.
        ("time", _NUMBER),
        ("tries", _COUNT),
        ("blows", _COUNT),
        # `up` at that step's end, the corner that is lowest then, and the rows of its contact mass.
        ("later", _VECTOR),
        ("lowest", _COUNT),
        ("depth", _NUMBER),
        ("point", _VECTOR),
        ("mass_x", _VECTOR),
        ("mass_y", _VECTOR),
        ("mass_z", _VECTOR),
    ]
)


class _Physics(NamedTuple):
    inertia: Vector
    mobility: Vector  # 1 / inertia
    reach: float  # of the furthest corner
    restitution: float
    friction: float
    step: float


# Vectors are tuples, which numba keeps in registers. Its cache watches only this file, so they are here.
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
    """Return a world-fixed vector in the body's frame, after `time` at the angular velocity `spin`.

    The rotation is by Cayley's form.
    """
    square = dot(spin, spin) * time * time / 4
    half = time / 2 * (1 + square / 3)
    once = cross(fixed, spin)
    return plus(fixed, 2 * half / (1 + half * half * dot(spin, spin)), plus(once, half, cross(once, spin)))


@inlined
def _impulse(
    point: Vector,
    motion: Vector,
    up: Vector,
    gain: float,
    mobility: Vector,
    stopping: Vector,
    friction: float,
) -> Vector:
    """Return the impulse at the corner `point` that adds `gain` to its upward speed, with friction.

    Vectors are in the body's frame. `motion` is the corner's velocity, and `mobility` the inverse principal
    moments. It blends the frictionless impulse with `stopping`, the one that would halt the corner outright,
    so that a bounce never adds energy and never jams (Chatterjee and Ruina, J. Appl. Mech. 65(4), 1998).
    """
    arm = cross(point, up)
    mass = 1 / (1 + dot(arm, times(arm, mobility)))
    grip = plus(stopping, mass * dot(motion, up), up)  # leaves the rate of rise as it is
    lift = dot(grip, up)
    needed = math.sqrt(max(dot(grip, grip) - lift * lift, 0.0)) - friction * lift
    allowed = friction * mass * gain
    share = 1.0 if needed <= allowed else allowed / needed
    return plus(times(grip, (share, share, share)), mass * gain, up)


@inlined
def _step_time(up: Vector, velocity: Vector, spin: Vector, height: float, physics: _Physics) -> float:
    """Return how long the next step may be: less in a fast spin, and more while clear of the table."""
    rate = math.sqrt(dot(spin, spin))
    time = physics.step / max(1.0, rate / 2)
    if height > physics.reach:
        rise = dot(velocity, up)
        clear = rise + math.sqrt(rise * rise + 2 * (height - physics.reach))
        time = max(time, min(clear, _LONGEST_TURN / rate))
    return time


@inlined
def _launch(lanes: _Lanes, lane: int, throw: int, start: Floats, physics: _Physics) -> None:
    """Begin throw number `throw` in a lane. `start` holds its `up`, velocity and spin as rows."""
    up, velocity, spin = row(start, 0), row(start, 1), row(start, 2)
    set_column(lanes.up, lane, up)
    set_column(lanes.velocity, lane, velocity)
    set_column(lanes.spin, lane, spin)
    set_column(lanes.momentum, lane, times(spin, physics.inertia))
    set_column(lanes.moved_up, lane, up)
    lanes.height[lane], lanes.clock[lane], lanes.moved_at[lane] = physics.reach, 0.0, 0.0
    lanes.time[lane] = _step_time(up, velocity, spin, physics.reach, physics)
    lanes.throw[lane], lanes.steps[lane], lanes.lowest[lane] = throw, 0, 0
    lanes.tries[lane], lanes.blows[lane] = _IMPULSES_PER_STEP, 0


@inlined
def _walk_down(lanes: _Lanes, lane: int, corners: Floats, first_neighbour: Ints, neighbours: Ints) -> None:
    """Find a lane's lowest corner by stepping from the last one to ever lower neighbours."""
    later, lowest = column(lanes.later, lane), lanes.lowest[lane]
    depth, came_from = dot(later, row(corners, lowest)), -1
    while came_from != lowest:
        came_from = lowest
        for link in range(first_neighbour[came_from], first_neighbour[came_from + 1]):
            other = neighbours[link]
            level = dot(later, row(corners, other))
            if level < depth:
                lowest, depth = other, level
    lanes.lowest[lane], lanes.depth[lane] = lowest, depth


@inlined
def _find_lowest(lanes: _Lanes, busy: int, corners: Floats, first_neighbour: Ints, neighbours: Ints) -> None:
    """Find, in every busy lane, the corner that would end the step lowest."""
    for lane in range(busy):
        later = turned(column(lanes.up, lane), column(lanes.spin, lane), lanes.time[lane])
        set_column(lanes.later, lane, later)
    if len(corners) > _TRIED_CORNERS * busy:
        for lane in range(busy):
            _walk_down(lanes, lane, corners, first_neighbour, neighbours)
        return
    for lane in range(_LANES):
        lanes.depth[lane] = np.inf
    for corner in range(len(corners)):
        point = row(corners, corner)
        for lane in range(_LANES):
            level = dot(column(lanes.later, lane), point)
            lanes.lowest[lane] = corner if level < lanes.depth[lane] else lanes.lowest[lane]
            lanes.depth[lane] = min(level, lanes.depth[lane])


@inlined
def _fetch_corner(lanes: _Lanes, lane: int, corners: Floats, mass_rows: Floats) -> None:
    """Copy the lowest corner and its contact mass into the lane, so that later steps need no look-up."""
    lowest = lanes.lowest[lane]
    set_column(lanes.point, lane, row(corners, lowest))
    set_column(lanes.mass_x, lane, row(mass_rows, 3 * lowest))
    set_column(lanes.mass_y, lane, row(mass_rows, 3 * lowest + 1))
    set_column(lanes.mass_z, lane, row(mass_rows, 3 * lowest + 2))


@inlined
def _resolve_contact(lanes: _Lanes, lane: int, physics: _Physics) -> None:
    """If a lane's lowest corner would hit the table, end the step at contact or apply an impulse."""
    up, velocity, spin = column(lanes.up, lane), column(lanes.velocity, lane), column(lanes.spin, lane)
    point, height, time = column(lanes.point, lane), lanes.height[lane], lanes.time[lane]
    touching = physics.step * physics.step / 4
    gap = height + dot(up, point)
    gap_later = height + (dot(velocity, up) - time / 2) * time + lanes.depth[lane]
    if gap_later > -touching / 8:
        lanes.tries[lane] = 0
        return
    lanes.tries[lane] -= 1
    if gap > touching:
        lanes.time[lane] = time * (gap / (gap - gap_later))
        return
    if gap < 0:
        lanes.height[lane], gap_later = height - gap, gap_later - gap
    motion = plus(velocity, 1.0, cross(spin, point))
    gain = max(-(1 + physics.restitution) * dot(motion, up), -gap_later / time)
    if gain <= 0:
        return
    stopping = (
        -dot(column(lanes.mass_x, lane), motion),
        -dot(column(lanes.mass_y, lane), motion),
        -dot(column(lanes.mass_z, lane), motion),
    )
    blow = _impulse(point, motion, up, gain, physics.mobility, stopping, physics.friction)
    momentum = plus(column(lanes.momentum, lane), 1.0, cross(point, blow))
    set_column(lanes.velocity, lane, plus(velocity, 1.0, blow))
    set_column(lanes.momentum, lane, momentum)
    set_column(lanes.spin, lane, times(momentum, physics.mobility))
    lanes.blows[lane] += 1


@inlined
def _advance(lanes: _Lanes, lane: int, physics: _Physics) -> None:
    """Integrate a lane's motion over its present time step, and choose the length of the next."""
    up, velocity, spin = column(lanes.up, lane), column(lanes.velocity, lane), column(lanes.spin, lane)
    momentum, time = column(lanes.momentum, lane), lanes.time[lane]
    if lanes.blows[lane]:
        momentum = plus(momentum, -_CONTACT_DRAG * time, momentum)
    midway = times(turned(momentum, spin, time / 2), physics.mobility)
    height = lanes.height[lane] + (dot(velocity, up) - time / 2) * time
    velocity = turned(plus(velocity, -time, up), midway, time)
    momentum, up = turned(momentum, midway, time), turned(up, midway, time)
    spin = times(momentum, physics.mobility)
    set_column(lanes.up, lane, up)
    set_column(lanes.velocity, lane, velocity)
    set_column(lanes.momentum, lane, momentum)
    set_column(lanes.spin, lane, spin)
    lanes.height[lane] = height
    lanes.energy[lane] = height + (dot(velocity, velocity) + dot(spin, momentum)) / 2
    lanes.clock[lane] += time
    lanes.steps[lane] += 1
    lanes.time[lane] = _step_time(up, velocity, spin, height, physics)
    lanes.tries[lane], lanes.blows[lane] = _IMPULSES_PER_STEP, 0


@inlined
def _trapping_rest(up: Vector, energy: float, downs: Floats, heights: Floats, barriers: Floats) -> int:
    """Return the rest that a body with this `energy` can no longer leave, or `UNSETTLED`."""
    for rest in range(len(barriers)):
        if energy >= barriers[rest]:
            break
        if -dot(up, row(downs, rest)) * barriers[rest] > heights[rest]:
            return rest
    return UNSETTLED


@inlined
def _has_stopped(lanes: _Lanes, lane: int) -> bool:
    """Whether a lane's body has barely turned since the last check. Checks are `_STILL_TIME` apart."""
    if lanes.clock[lane] < lanes.moved_at[lane] + _STILL_TIME:
        return False
    up, spin = column(lanes.up, lane), column(lanes.spin, lane)
    turn = plus(up, -1.0, column(lanes.moved_up, lane))
    set_column(lanes.moved_up, lane, up)
    lanes.moved_at[lane] = lanes.clock[lane]
    return dot(turn, turn) < _STILL_TURN**2 and dot(spin, spin) < _STILL_SPIN**2


def _run_lanes(
    state: Any,
    words: Ints,
    ends: Ints,
    starts: Floats,
    geometry: tuple[Floats, Ints, Ints, Floats],
    rests: tuple[Floats, Floats, Floats, Bools],
    physics: _Physics,
) -> None:
    """Run every throw in `starts`, and write the rest in which each ends into `ends`.

    `words` is `state` again, as one column for each lane. The busy lanes are kept first.
    """
    corners, first_neighbour, neighbours, mass_rows = geometry
    downs, heights, barriers, is_on_curve = rests
    lanes = state[0]
    busy = launched = min(_LANES, len(starts))
    for lane in range(busy):
        _launch(lanes, lane, lane, starts[lane], physics)
    while busy:
        _find_lowest(lanes, busy, corners, first_neighbour, neighbours)
        for lane in range(busy):
            _fetch_corner(lanes, lane, corners, mass_rows)
        for lane in range(busy):
            lanes.energy[lane] = np.inf
            _resolve_contact(lanes, lane, physics)
        for lane in range(busy):
            if not lanes.tries[lane]:
                _advance(lanes, lane, physics)
        for lane in range(busy - 1, -1, -1):
            rest = UNSETTLED
            if lanes.energy[lane] < barriers[0]:
                rest = _trapping_rest(column(lanes.up, lane), lanes.energy[lane], downs, heights, barriers)
            has_time = lanes.clock[lane] < _LONGEST_THROW and lanes.steps[lane] < _MOST_STEPS
            if rest == UNSETTLED and _has_stopped(lanes, lane):
                # The steps leave it a tremor, whose energy can be more than a very low barrier.
                rest = _trapping_rest(column(lanes.up, lane), 0.0, downs, heights, barriers)
                rest = UNSETTLED if is_on_curve[rest] else rest
            elif rest == UNSETTLED and has_time:
                continue
            ends[lanes.throw[lane]] = rest
            if launched < len(starts):
                _launch(lanes, lane, launched, starts[launched], physics)
                launched += 1
            else:
                busy -= 1
                for word in words:
                    word[lane] = word[busy]


_run = compiled(_run_lanes, nogil=True)


def roll(body: Body, surface: Surface, step: float, starts: Floats, is_on_curve: Bools) -> Ints:
    """Return the rest that each throw ends in. `starts[i]` holds its `up`, velocity and spin as rows.

    A throw ends as soon as it lacks the energy to leave a rest, or else when it lies still. One that only
    lies still, in a rest that `is_on_curve`, is `UNSETTLED`.
    """
    x, y, z = body.inertia.tolist()
    reach = float(np.linalg.norm(body.corners, axis=1).max())
    physics = _Physics((x, y, z), (1 / x, 1 / y, 1 / z), reach, surface.restitution, surface.friction, step)
    state, ends = np.zeros(1, _STATE), np.full(len(starts), UNSETTLED)
    geometry = body.corners, body.first_neighbour, body.neighbours, body.contact_masses.reshape(-1, 3)
    rests = body.downs, body.heights, body.barriers, is_on_curve
    _run(state, state.view(np.int64).reshape(-1, _LANES), ends, starts, geometry, rests, physics)
    return ends
