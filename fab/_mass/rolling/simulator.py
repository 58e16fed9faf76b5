"""Throws a convex body many times, on every core, with the same result for the same seed."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fab._base.arrays import Bools, Floats, Ints, unit
from fab._base.progress import progress
from fab._base.workers import cores, result_of
from fab._mass.rolling.body import Body, shape_body
from fab._mass.rolling.surfaces import DEFAULT_SURFACE, SURFACES, Surface
from fab._shapes.shape import Shape

_BATCH = 250
_TRIAL_THROWS = 20
# A throw that never settles costs hundreds of times as much as one that does.
_MOST_RESTLESS_THROWS = 400


def count_rests(
    body: Body,
    surface: Surface,
    throws: int,
    seed: int,
    *,
    shows: Bools | bool = False,
    fineness: float = 1.0,
) -> Ints:
    """Throw the body, and count how often it ends in each rest. Throws that never settle are in no count.

    Nor are those that stop in a shallow rest, as on a curve, unless `shows` says that it shows a value.
    `fineness` divides the time step, to show that a result does not hang on it.
    """
    # The step follows the angle through which the body tips out of its deepest rest.
    tipping = float(np.arccos(body.heights / body.barriers).max())
    step = min(max(tipping / 6, 0.015), 0.08) / fineness
    is_on_curve = body.is_shallow & np.logical_not(shows)

    with progress("Preparing the simulator, for the first run only"):
        from fab._mass.rolling.tumbling import UNSETTLED, roll

        roll(body, surface, step, np.empty((0, 3, 3)), is_on_curve)  # compiles it

    def run_batch(first: int) -> Ints:
        """Count the rests of the throws from number `first` on. Each batch has its own random numbers."""
        starts = _random_starts(np.random.default_rng([seed, first]), min(_BATCH, throws - first))
        ends = roll(body, surface, step, starts, is_on_curve)
        return np.bincount(ends[ends != UNSETTLED], minlength=len(body.downs))

    counts = np.zeros(len(body.downs), dtype=np.int64)
    pool = ThreadPoolExecutor(cores())
    try:
        batches = [pool.submit(run_batch, first) for first in range(0, throws, _BATCH)]
        with progress("Rolling", throws) as report:
            for done, batch in enumerate(map(result_of, batches), start=1):
                counts += batch
                report(min(done * _BATCH, throws))
    finally:
        pool.shutdown(cancel_futures=True)
    return counts


def is_restless(body: Body, surface: Surface, shows: Bools | bool = False) -> bool:
    """Return whether over a tenth of a few trial throws never settle. `shows` is as for `count_rests`."""
    return bool(count_rests(body, surface, _TRIAL_THROWS, seed=0, shows=shows).sum() < 0.9 * _TRIAL_THROWS)


def affordable_throws(shape: Shape, throws: int) -> int:
    """Return `throws`, or fewer for a blank that often rolls on along a curve, and so cannot pass anyway."""
    body = shape_body(shape, np.zeros(3), np.zeros((3, 3)))
    is_slow = bool(shape.stray_faces) and is_restless(body, SURFACES[DEFAULT_SURFACE])
    return min(throws, _MOST_RESTLESS_THROWS) if is_slow else throws


def count_outcomes(
    shape: Shape,
    shift: Floats,
    squash: Floats,
    surface: Surface,
    throws: int,
    seed: int,
    uneven: Floats | None = None,
) -> Ints:
    """Count how often each outcome comes up on a blank that is loaded and squashed as `shape_body` says."""
    return count_landings(shape, shift, squash, surface, throws, seed, uneven)[:-1]


def count_landings(
    shape: Shape,
    shift: Floats,
    squash: Floats,
    surface: Surface,
    throws: int,
    seed: int,
    uneven: Floats | None = None,
) -> Ints:
    """Count the outcomes as `count_outcomes` does, and last the throws that stop with nothing to read."""
    body = shape_body(shape, shift, squash, uneven)
    normals = shape.solid.mapped(np.eye(3) - squash).normals
    faces = (body.downs_in_given_frame @ normals.T).argmax(axis=1)
    counts = count_rests(body, surface, throws, seed)
    outcomes = [shape.resting.get(face, shape.sides) for face in faces.tolist()]
    return np.bincount(outcomes, counts, shape.sides + 1).astype(np.int64)


def _random_starts(random: np.random.Generator, throws: int) -> Floats:
    """Return (throws, 3, 3) each throw's `up`, velocity and spin: any way up, after a fall of 8 to 20 radii.

    For a 20 mm die the forward speed averages 0.8 m/s and the spin 15 turns a second.
    """
    up, forward, spin = random.normal(scale=2, size=(3, throws, 3))
    up = unit(up)
    forward -= up * (forward * up).sum(axis=1, keepdims=True)
    falling = np.sqrt(2 * random.uniform(8, 20, size=(throws, 1)))
    return np.stack([up, forward - falling * up, spin], axis=1)
