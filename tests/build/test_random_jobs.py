"""`benchmarks/option_sweep.py` deals further seeds."""

import pytest
from option_samples import SAMPLES
from random_jobs import dealt, try_hand

HANDS = dealt(0)


def test_the_hands_hold_every_option():
    assert {key for *_, keys in HANDS for key in keys} == SAMPLES.keys()


@pytest.mark.long
@pytest.mark.unjudged
@pytest.mark.parametrize(
    ("die", "shape", "keys"),
    HANDS,
    ids=lambda given: given if isinstance(given, str) else "",
)
def test_any_options_on_any_shape_give_a_sound_die_or_a_clear_error(tmp_path, die, shape, keys):
    try_hand(die, shape, keys, 0, tmp_path)
    assert (tmp_path / f"{die}.stl").is_file()
