"""Layout files as people write and save them, and the cache of solved layouts."""

import tempfile
from collections import Counter
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numbering_oracle import shown

from fab import InputError
from fab._numbering import preset_solving
from fab._numbering.die_kind import die_kind
from fab._numbering.layout_files import Layout, layout_text
from fab._numbering.layout_lookup import find_layout

FIXTURE = Path(__file__).parent.parent / "fixtures" / "layout-version-1.toml"
CLEAN = 'version = 1\ndie = "d6"\nshape = "cube"\nfaces = [6, 2, 3, 5, 4, 1]\n'
SEEDED = settings(max_examples=50, derandomize=True, deadline=None, database=None)


def read(content, kind):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "Würfel 六.toml")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return find_layout(kind, str(path)).values


def test_a_version_1_file_still_means_the_same_die(cli):
    die = shown(cli, "d5", FIXTURE, "--shape", "dodecahedron")
    assert list(die.values) == [5, 2, 3, 3, 1, 4, 5, 2, 4, 3, 3, 1]
    assert np.flatnonzero(die.rerolls).tolist() == [2, 9]
    assert [sorted(die.neighbours(face)) for face in (0, 1, 6)] == [
        [1, 2, 3, 4, 5],
        [0, 2, 5, 6, 7],
        [1, 5, 7, 10, 11],
    ]
    assert np.linalg.det(die.normals[:3]) > 0


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.encode("utf-16"),
        ("# f\xfcr Zo\xeb\n" + CLEAN).encode("cp1252"),
        CLEAN.upper(),
        CLEAN.replace("\n", " \t\n\n  ").replace('"cube"', '" Cube "'),
        CLEAN.replace(" = ", "\xa0=\xa0"),
        'version = "1"\nfaces = ["6", 2.0, " 3 ", "5,0", "8/2", +1,]',
    ],
)
def test_untidy_files_read_like_the_clean_one(content):
    assert read(content, die_kind("d6")) == (6, 2, 3, 5, 4, 1)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (CLEAN.replace("5, 4", "5, 5"), ["5 appears twice (faces 4, 5)", "4 is missing"]),
        (CLEAN.replace("4, 1", "4, 8"), ["8 (face 6) is not a value", "1 is missing", "--values"]),
        (CLEAN.replace("6, 2, 3, 5, 4, 1", "5, 1, 2, 4, 3, 0"), ["0 (face 6) is not a value"]),
        (CLEAN.replace(", 1]", "]"), ["lists 5 values", "6 faces"]),
        (CLEAN.replace("3,", '"three",'), ["face 3", "not a number"]),
        (CLEAN.replace("3,", "true,"), ["face 3", "not a number"]),
        (CLEAN.replace("3,", "nan,"), ["face 3", "not a number"]),
        (CLEAN.replace("3,", f"0x{'f' * 5000},"), ["far too long"]),
        (CLEAN.replace(",", ";"), ["line 4", "commas"]),
        (CLEAN.replace("cube", "octahedron"), ["--shape octahedron"]),
        (CLEAN.replace("version = 1", "version = 2"), ["upgrade"]),
        (CLEAN.replace("version = 1\n", ""), ["`version = 1` is missing"]),
        (CLEAN.replace("faces", "face"), ["Did you mean faces"]),
        (CLEAN + "FACES = [1]", ["given twice"]),
        ("My die\n" + CLEAN, ["line 1", "title"]),
        ("version = 1\nfaces = '1 2 3'", ["square brackets"]),
        ("version = 1\nfaces = " + "[" * 9000, ["nested"]),
        (CLEAN + "#" * 1_000_001, ["larger than the limit"]),
        ("", ["missing"]),
    ],
    ids=lambda case: case[0] if isinstance(case, list) else "",
)
def test_a_broken_file_is_refused_with_its_cause(cli, tmp_path, content, said):
    (tmp_path / "mine.toml").write_text(content)
    run = cli("layout", "show", "d6", "--layout", "mine.toml")
    assert run.status == 2
    for words in ("mine.toml", *said):
        assert words in run.err


def test_a_d10_file_may_say_0_for_10_and_serves_the_d00():
    content = 'version = 1\ndie = "d10"\nshape = "trapezohedron"\nfaces = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]'
    assert read(content, die_kind("d10")) == (10, *range(1, 10))
    assert read(content, die_kind("d00")) == (100, *range(10, 100, 10))
    assert read(content, die_kind("d10", values=list(map(Fraction, range(10))))) == tuple(range(10))


def test_a_preset_can_be_saved_for_editing(cli):
    saved = shown(cli, "d12", "halves", "-o", "a, b.toml")
    assert list(shown(cli, "d12", "a, b.toml").values) == list(saved.values)
    assert cli("layout", "show", "d12", "--layout", "halves,balanced", "-o", "two.toml").status == 2
    assert cli("layout", "show", "d12", "-o", "net.pdf").status == 2


@SEEDED
@given(
    st.lists(st.fractions(-(10**15), 10**15, max_denominator=10**6), min_size=5, max_size=5),
    st.permutations(range(12)),
)
def test_every_written_file_reads_back_exactly(values, order):
    kind = die_kind("d5", "dodecahedron", values)
    placement = tuple(kind.face_values[face] for face in order)
    assert read(layout_text(kind, Layout("any", placement, "Tried. " * 40)), kind) == placement


PIECES = st.sampled_from(
    [*"0169,.[]\"'=#-\n {}\\e/", "reroll", "faces", "d00", "inf", "1979-05-27", "\ufeff"]
)


@SEEDED
@given(
    st.lists(
        st.tuples(st.integers(0, len(CLEAN)), st.integers(0, 4), PIECES | st.text(max_size=2)), max_size=3
    )
)
def test_a_mangled_file_gives_the_dies_own_values_or_a_message(edits):
    content, kind = CLEAN, die_kind("d6")
    for place, dropped, added in edits:
        content = content[:place] + added + content[place + dropped :]
    try:
        assert Counter(read(content, kind)) == Counter(kind.face_values)
    except InputError as error:
        assert ".toml" in str(error)


FATE = die_kind("d6", values=list(map(Fraction, (-1, -1, 0, 0, 1, 1))))


@pytest.fixture
def cached(tmp_path, monkeypatch):
    monkeypatch.setenv("DICEFAB_CACHE", str(tmp_path))
    layout = find_layout(FATE)
    (path,) = tmp_path.rglob("*.toml")
    return layout, path


def test_a_solved_layout_is_not_solved_again(cached, monkeypatch):
    monkeypatch.delattr(preset_solving, "derive_preset")
    assert find_layout(FATE) == cached[0]


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: b"",
        lambda text: text[: len(text) // 2],
        lambda text: bytes(range(256)),
        lambda text: text[: text.index(b"faces = [")] + b"faces = [0, 0, 1, 1, -1, -1]",
    ],
)
def test_a_damaged_cache_is_rebuilt(cached, damage):
    layout, path = cached
    sound = path.read_bytes()
    path.write_bytes(damage(sound))
    assert find_layout(FATE) == layout
    assert path.read_bytes() == sound


def test_a_cache_that_cannot_be_written_is_done_without(cached, monkeypatch):
    layout, path = cached
    monkeypatch.setenv("DICEFAB_CACHE", str(path))
    assert find_layout(FATE) == layout


def doubled(number):
    return 2 * number


def test_a_damaged_cache_of_compiled_code_is_rebuilt(tmp_path, monkeypatch):
    import numba

    from fab._base.compiling import compiled

    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert compiled(doubled)(2) == 4
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(b"damaged")
    assert [compiled(doubled)(3), compiled(doubled)(4)] == [6, 8]
    assert b"doubled" in index.read_bytes()
