"""SVG fonts that are damaged, or past a limit."""

import pytest
from sweeps import long

ZIGZAG = "M0 0" + "".join(f"L{600 * (step % 2)} {step * 37 % 700}" for step in range(150))


def svg_font(stroke="M0 0L0 700", characters="0123456789", em=1000):
    glyphs = "".join(f'<glyph unicode="{character}" d="{stroke}"/>' for character in characters)
    return f'<svg><font horiz-adv-x="600"><font-face units-per-em="{em}"/>{glyphs}</font></svg>'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (svg_font(em=0), "damaged SVG font"),
        ('<?xml version="1.0" encoding="none"?>' + svg_font(), "damaged SVG font"),
        (svg_font("M0 0L1e999 700"), "damaged SVG font"),
        (svg_font() + " " * 5_000_000, "limit of 5 MB"),
        (svg_font("M0 0" + "l1 1" * 2000), "2,000 points in one character"),
        (svg_font(ZIGZAG), "strokes cross"),
        long(svg_font("M0 0" + "c1 1 2 1 3 0" * 240, "1" * 160), "300,000 points"),
    ],
    ids=range(7),
)
def test_it_is_refused_with_the_cause(cli, tmp_path, text, cause):
    (tmp_path / "font.svg").write_text(text)
    run = cli("build", "d6", "--font", "font.svg")
    assert run.status == 2 and cause in " ".join(run.err.split())
