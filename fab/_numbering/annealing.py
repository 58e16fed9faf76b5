"""The inner loop of local search, compiled by numba. `local_search.py` prepares its arrays.

Sums are whole numbers held in floats, so they are exact in any order of addition.
"""

import math

import numpy as np

from fab._base.arrays import Floats, Ints
from fab._base.compiling import compiled, inlined

_SAME_COST = 1e-9


@inlined
def _figure_after_move(
    figure: Floats, effects: Floats, faces: tuple[int, int, int, int], first: float, second: float, keep: bool
) -> float:
    """Return the furthest that one figure of protection moves, in any direction, after a swap.

    `figure` (directions,) is as it was before, and is brought up to date if the move is one to `keep`. Face a
    gains `first` from b, and c gains `second` from d.
    """
    a, b, c, d = faces
    furthest = 0.0
    for way in range(len(figure)):
        moved = figure[way] + first * (effects[a, way] - effects[b, way])
        moved += second * (effects[c, way] - effects[d, way])
        furthest = max(furthest, abs(moved))
        if keep:
            figure[way] = moved
    return furthest


def _anneal(
    best: Ints,
    offsets: Floats,
    rows: tuple[Floats, Floats, Floats, Floats, Ints],
    dipole: tuple[Floats, float, float, int],
    touching: tuple[Ints, Floats],
    spread: tuple[Floats, Floats, int],
    worst_cases: tuple[Floats, Floats, Ints],
    moves: tuple[Ints, Ints, Ints, float],
    stage_weights: Floats,
    floors: Floats,
    schedule: tuple[float, float, int, int],
) -> None:
    """Anneal from `best` on the weighted sum of the stages' costs, and leave the best by priority there.

    Returning an array instead would let numba turn a waiting Ctrl-C into a SystemError.
    Stage 0 is the conditions and stage k the k-th goal; a stage of -1 means not asked for.
    A move swaps faces a and b, and if paired also their opposites c and d. It ends early at `floors`.
    """
    weights, low, high, copies, stage_starts = rows
    normals, dipole_limit, dipole_unit, dipole_stage = dipole
    neighbours, touch_penalty = touching
    closeness, repulsion, spread_stage = spread
    effects, readings, reading_stages = worst_cases
    opposites, may_oppose, colours, paired_share = moves
    hottest, coldest, steps, seed = schedule
    faces, stages = len(best), len(stage_weights)
    np.random.seed(seed)

    state = best.copy()
    by_rank = np.empty(faces, np.int64)
    rank = np.empty(faces, np.int64)
    sums, new_sums = np.zeros(len(low)), np.zeros(len(low))
    moment, new_moment = np.zeros(3), np.zeros(3)
    touch = crowding = 0.0
    pushes = np.empty((len(repulsion), faces))  # between each symbol and what is on each face
    for face in range(faces):
        for symbol in range(len(repulsion)):
            pushes[symbol, face] = repulsion[symbol, state[face]]
        rank[face] = 0
        for other in range(faces):
            rank[face] += state[other] < state[face] or (state[other] == state[face] and other < face)
            crowding += closeness[face, other] * repulsion[state[face], state[other]] / 2
        by_rank[rank[face]] = face
        for other in neighbours[face]:
            if other >= 0:
                touch += touch_penalty[state[face], state[other]] / 2
        for row in range(len(sums)):
            sums[row] += weights[face, row] * offsets[state[face]]
        for axis in range(3):
            moment[axis] += normals[face, axis] * offsets[state[face]]
    figures = np.zeros((len(readings), effects.shape[2]))  # how far each reading moves, in each direction
    furthest, gains = np.zeros(len(readings)), np.zeros((len(readings), 2))
    for reading in range(len(readings)):
        for way in range(effects.shape[2]):
            for face in range(faces):
                effect = effects[reading_stages[reading], face, way]
                figures[reading, way] += effect * readings[reading, state[face]]
            furthest[reading] = max(furthest[reading], abs(figures[reading, way]))

    costs, best_costs = np.zeros(stages), np.full(stages, 1e300)
    energy, temperature, cooling = 1e300, hottest, (coldest / hottest) ** (1 / steps)
    # Most swaps are between near values, whose ranks differ by a log-uniform distance.
    distances = np.array([int(faces ** ((i + 0.5) / 256)) for i in range(256)])
    for _ in range(steps):
        temperature *= cooling
        # One random number chooses both faces, and whether their opposites swap too.
        draw = int(np.random.random() * 2.0**52)
        a = (draw >> 20) % faces
        there = rank[a] + distances[draw & 255] * (1 if draw & 256 else -1)
        if there < 0 or there >= faces:
            continue
        b = by_rank[there]
        paired = (draw >> 9 & 1023) < paired_share * 1024
        if paired and colours[a] != colours[b]:
            b = opposites[b]
        c, d = opposites[a], opposites[b]
        if a == b or (state[a] == state[b] and (not paired or state[c] == state[d])):
            continue
        if b == c:
            paired = False
        elif not paired and not (may_oppose[state[b], state[c]] and may_oppose[state[a], state[d]]):
            continue

        # The costs of sums and of the dipole follow from the change of value on faces a and c.
        first = offsets[state[b]] - offsets[state[a]]
        second = offsets[state[d]] - offsets[state[c]] if paired else 0.0
        for row in range(len(sums)):
            change = first * (weights[a, row] - weights[b, row])
            new_sums[row] = sums[row] + change + second * (weights[c, row] - weights[d, row])
        for stage in range(stages):
            cost = 0.0
            for row in range(np.uint64(stage_starts[stage]), np.uint64(stage_starts[stage + 1])):
                cost += copies[row] * max(0.0, low[row] - new_sums[row], new_sums[row] - high[row])
            costs[stage] = cost
        if dipole_stage >= 0 or dipole_limit >= 0:
            for axis in range(3):
                change = first * (normals[a, axis] - normals[b, axis])
                new_moment[axis] = moment[axis] + change + second * (normals[c, axis] - normals[d, axis])
            length = math.sqrt(new_moment[0] ** 2 + new_moment[1] ** 2 + new_moment[2] ** 2)
            if dipole_limit >= 0:
                costs[0] += max(0.0, length - dipole_limit) * dipole_unit
            if dipole_stage >= 0:
                costs[dipole_stage] += round(length * 1e5) / 1e5 * dipole_unit

        # A goal of protection costs what its worst reading does, and a swap changes few of those.
        for reading in range(len(readings)):
            stage, worst = reading_stages[reading], furthest[reading]
            first = readings[reading, state[b]] - readings[reading, state[a]]
            second = readings[reading, state[d]] - readings[reading, state[c]] if paired else 0.0
            gains[reading, 0], gains[reading, 1] = first, second
            if first or second:
                worst = _figure_after_move(
                    figures[reading], effects[stage], (a, b, c, d), first, second, False
                )
            costs[stage] = max(costs[stage], worst)

        # Costs of pairs of faces change one face at a time.
        before = state[a], state[b], state[c], state[d]
        new_touch, new_crowding = touch, crowding
        for turn in range(4 if paired else 2):
            face = (a, b, c, d)[turn]
            old, new = state[face], before[turn ^ 1]
            for other in neighbours[face]:
                if other >= 0:
                    new_touch += touch_penalty[new, state[other]] - touch_penalty[old, state[other]]
            if spread_stage >= 0 and repulsion[old, old] + repulsion[new, new] > 0:
                for other in range(faces):
                    new_crowding += closeness[face, other] * (pushes[new, other] - pushes[old, other])
                for earlier in range(turn):  # `pushes` does not know of these yet
                    other = (a, b, c, d)[earlier]
                    now = repulsion[new, state[other]] - repulsion[old, state[other]]
                    new_crowding += closeness[face, other] * (now - pushes[new, other] + pushes[old, other])
            state[face] = new
        costs[0] += new_touch
        if spread_stage >= 0:
            costs[spread_stage] += new_crowding

        # Metropolis: a rise in energy is accepted with a chance that falls as it cools.
        new_energy = 0.0
        for stage in range(stages):
            new_energy += stage_weights[stage] * costs[stage]
        rise = (new_energy - energy) / temperature
        if rise > 0 and (rise > 20 or np.random.random() > math.exp(-rise)):
            state[a], state[b], state[c], state[d] = before
            continue
        energy, touch, crowding = new_energy, new_touch, new_crowding
        sums, new_sums, moment, new_moment = new_sums, sums, new_moment, moment
        for reading in range(len(readings)):
            first, second = gains[reading, 0], gains[reading, 1]
            if first or second:
                figure, of_faces = figures[reading], effects[reading_stages[reading]]
                furthest[reading] = _figure_after_move(figure, of_faces, (a, b, c, d), first, second, True)
        for turn in range(2 if paired else 1):
            one, other = (c, d) if turn else (a, b)
            rank[one], rank[other] = rank[other], rank[one]
            by_rank[rank[one]], by_rank[rank[other]] = one, other
            for symbol in range(len(repulsion) if spread_stage >= 0 else 0):
                pushes[symbol, one], pushes[symbol, other] = pushes[symbol, other], pushes[symbol, one]

        # The best state goes by priority, not by energy: the first stage that differs decides.
        stage = 0
        while stage < stages - 1 and abs(costs[stage] - best_costs[stage]) < _SAME_COST:
            stage += 1
        if costs[stage] < best_costs[stage] - _SAME_COST:
            settled = True
            for stage in range(stages):
                best_costs[stage] = costs[stage]
                settled &= costs[stage] <= floors[stage]
            for face in range(faces):
                best[face] = state[face]
            if settled:
                return


anneal = compiled(_anneal, fastmath={"reassoc", "nnan", "nsz"})
