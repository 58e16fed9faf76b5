"""`benchmarks/option_sweep.py` deals further seeds."""

import pytest
from option_samples import SAMPLES
from random_jobs import dealt, try_hand

HANDS = dealt(0)


def test_the_hands_hold_every_option():
    assert {key for *_, keys in HANDS for key in keys} == SAMPLES.keys()


@pytest.mark.parametrize(
    ("die", "shape", "keys"),
    [
        pytest.param(die, shape, keys, id=f"{die}-{shape}", marks=pytest.mark.long if place % 4 else ())
        for place, (die, shape, keys) in enumerate(HANDS)
    ],
)
def test_any_options_on_any_shape_give_a_sound_die_or_a_clear_error(tmp_path, die, shape, keys):
    try_hand(die, shape, keys, 0, tmp_path)
    assert (tmp_path / f"{die}.stl").is_file()
