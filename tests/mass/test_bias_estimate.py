"""The quick estimate against the simulator, geometry and scipy."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sweeps import long, long_unless
from variety import FAMILIES, FIXED

from fab._base.errors import InputError
from fab._mass.bias.estimate import Limits, bias_findings, estimate_bias
from fab._mass.bias.patterns import shift_patterns, squash_patterns
from fab._mass.bias.sensitivity import sensitivities
from fab._mass.rolling.simulator import count_outcomes
from fab._mass.rolling.surfaces import SURFACES
from fab._shapes.catalog import find_shape


def estimate(name, shift, values=None, **options):
    shape = find_shape(name)
    values = values or [Fraction(face + 1) for face in range(shape.sides)]
    return estimate_bias(shape, 10.0, np.array(shift, dtype=float), values, **options)


def test_every_shape_has_figures_and_favours_its_light_side():
    members = [f"{family}:{counts[i]}" for family, counts in FAMILIES.items() for i in (0, 1, 3, 14, -2, -1)]
    for name in [*FIXED, *members]:
        shape = find_shape(name)
        assert np.all(sensitivities(shape)[0] > 0)
        bias = estimate(name, -0.01 * shape.tops[0])
        assert np.argmax(bias.outcome_relative) == 0
        assert estimate(name, [0, 0, 0]).worst_value_relative == (0, 0)


@pytest.mark.parametrize(
    ("name", "shift"),
    [
        ("tetrahedron", [0.5, 1, -1]),
        ("trapezohedron:10", [0.5, -0.3, 0.4]),
        long("bipyramid:20", [0.1, 0.1, 0.1]),
    ],
)
def test_simulated_rolls_fall_in_the_ranges(name, shift):
    counts = count_outcomes(
        find_shape(name), np.array(shift) / 10, np.zeros((3, 3)), SURFACES["wood"], 12000, 9
    )
    for odds, count in zip(estimate(name, shift).values, counts, strict=True):
        noise = 4 * count**0.5
        assert odds.probability[0] * 12000 - noise < count < odds.probability[1] * 12000 + noise


def test_the_verdict_follows_the_high_estimate_and_the_limits():
    biases = [estimate("icosahedron", [0, 0, shift]) for shift in (0.01, 0.04, 0.1)]
    assert [bias.verdict for bias in biases] == ["pass", "warn", "fail"]
    assert biases[2].worst_value_relative[0] < 0.05
    assert estimate("icosahedron", [0, 0, 0.1], limits=Limits(0.1, 0.2)).verdict == "pass"
    assert bias_findings(biases[0]) == []
    assert "--compensate centroid" in bias_findings(biases[1])[0].message
    assert "--compensate" not in bias_findings(biases[1], goal="centroid")[0].message
    with pytest.raises(InputError, match="--fail-above"):
        Limits(warn=0.1)


def test_a_face_is_unstable_once_the_centroid_passes_its_edge():
    shape = find_shape("icosahedron")
    face = shape.solid.vertices[list(shape.solid.faces[0])]
    to_edge = (face[:2].mean(axis=0) - shape.solid.normals[0]) * 10
    assert estimate("icosahedron", 0.99 * to_edge).unstable_faces == ()
    tipped = estimate("icosahedron", 1.01 * to_edge, limits=Limits(1e6, 1e6))
    assert shape.graph.opposites[0] in tipped.unstable_faces
    assert tipped.values[shape.graph.opposites[0]].probability == (0, 0)
    assert tipped.verdict == "fail"


def test_copies_on_opposite_faces_cancel_and_rerolls_drop_out():
    opposites = find_shape("cube").graph.opposites
    pairs = [min(face, opposites[face]) for face in range(6)]
    bias = estimate("cube", [0.01, 0.02, 0.03], [Fraction(pair) if pair else None for pair in pairs])
    assert [odds.fair for odds in bias.values] == [0.5, 0.5]
    assert bias.worst_value_relative[1] < 1e-4 < max(bias.outcome_relative)


def test_rolls_to_notice_and_the_mean():
    bias = estimate("icosahedron", [0, 0, 0.04])
    change = np.array(bias.outcome_relative)
    power = stats.ncx2.sf(stats.chi2.isf(0.05, 19), 19, bias.rolls_to_notice[0] * (change**2).mean())
    assert power == pytest.approx(0.8, abs=0.03)
    assert bias.mean_change[1] == pytest.approx(change @ np.arange(1, 21) / 20, rel=1e-4)
    assert estimate("icosahedron", [0, 0, 0]).rolls_to_notice == (None, None)


def test_the_size_tolerance_does_what_a_short_axis_does_in_the_simulator():
    shape = find_shape("icosahedron")
    counts = count_outcomes(shape, np.zeros(3), np.diag([0, 0, 0.03]), SURFACES["wood"], 30000, 9)
    gain = counts[[0, shape.graph.opposites[0]]].mean() / counts.mean() - 1
    low, high = estimate("icosahedron", [0, 0, 0], size_tolerance=0.6).size_tolerance_relative
    noise = 3 / 3000**0.5
    assert low - noise < gain < high + noise


@pytest.mark.parametrize(
    "name",
    long_unless(
        lambda name: name == "cube",
        ["tetrahedron", "cube", "octahedron", "trapezohedron:10", "dodecahedron", "icosahedron"],
    ),
)
def test_the_stored_sensitivities_are_those_of_the_simulator(name):
    """Rolled afresh, with a defect and a seed that the stored figures never saw."""
    shape, wood = find_shape(name), list(SURFACES).index("wood")
    direction = shape.tops[1] * min(0.15, 0.8 / shape.sides)
    for patterns, gains, shift, squash in (
        (shift_patterns(shape, direction), sensitivities(shape)[0], direction, np.zeros((3, 3))),
        (
            squash_patterns(shape, flat := np.outer(direction, shape.tops[1])),
            sensitivities(shape)[1],
            np.zeros(3),
            flat,
        ),
    ):
        more, less = (
            count_outcomes(shape, sign * shift, sign * squash, SURFACES["wood"], 9000, 77) for sign in (1, -1)
        )
        predicted = gains[wood] @ patterns
        predicted -= predicted.mean()
        assert np.log(more / less) @ predicted / (2 * predicted @ predicted) == pytest.approx(1, abs=0.3)
