"""A figure that is compared with a limit is shown on its true side of it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import fab
from fab._base.units import decimals_beside_limit


@settings(derandomize=True, database=None)
@given(st.integers(1, 500), st.floats(1e-9, 0.1), st.sampled_from([-1, 1]), st.integers(0, 3))
def test_rounding_never_crosses_a_limit(hundredths, gap, side, digits):
    limit = hundredths / 100
    assert (float(decimals_beside_limit(limit + side * gap, limit, digits)) - limit) * side > 0


@pytest.mark.parametrize("nearly", [0.9999, 0.99])
def test_a_die_just_over_the_limit_is_shown_over_it(cli, nearly):
    worst = fab.build("d6", compensate="none").dice[0].bias.worst_value_relative[1] * 100
    limit = round(worst * nearly, 5)
    run = cli("build", "d6", "--compensate", "none", "--warn-above", limit, "--format", "html")
    for text in (run.out.splitlines()[3], " ".join(run.err.split())):
        assert float(re.search(r"to ([\d.]+) %", text)[1]) > limit


@pytest.mark.long
def test_a_detail_just_too_thin_is_shown_thinner_than_its_limit(tmp_path):
    def wall(nozzle):
        findings = fab.build("d20", out=tmp_path, process=f"fdm:{nozzle}").dice[0].findings
        message = next((f.message for f in findings if f.code == "thin-wall"), "")
        return [float(figure) for figure in re.findall(r"([\d.]+) mm (?:wide|nozzle)", message)]

    thinnest = wall(0.6)[0]
    shown = [figures for step in range(-6, 7) if (figures := wall(round(thinnest + step / 1000, 3)))]
    assert shown and all(width < limit for width, limit in shown)
