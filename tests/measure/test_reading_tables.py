"""Calliper readings in tables of any orientation."""

from pathlib import Path

import pytest

import fab

CASES = Path(__file__).parent / "cases"
CUBE = {"1": 16.02, "2": 15.84, "3": 16.1}


def lengths(path):
    return {pair.label: pair.mm for pair in fab.measure("d6", path).across}


@pytest.mark.parametrize("name", ["across-rows.tsv", "mm-first.csv"])
def test_faces_across_the_top_or_after_the_lengths(name):
    assert lengths(CASES / name) == CUBE


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nsize;face\n(cm);\n1,6020;1\n1,5840;2\n1,61;3",
        "1,2,3\n16.02,15.84,16.10",
        "Blue die\n\nmm;16,02;15,84;16,10\nSeite;1;2;3",
        "pair 1-6 2-5 3-4\nsize 16.02 15.84 16.1",
        ",face,1,2,3\n,size (cm),1.602,1.584,1.61\n,note,ok,,sanded",
        ",1,2,3\nmm,16.02,15.84,16.1",
        "16.02\t1\n15.84\t2\n16.10\t3",
        "Size (cm),Face,Notes\n1.602,6,sanded 2 times\n1.584,5,\n1.61,4,",
        "date,mm,face\n2024-03-01,16.02,1\n2024-03-01,15.84,2\n2024-03-02,16.10,3",
        "no,face,mm\n1,3,16.10\n2,1,16.02\n3,2,15.84",
    ],
)
def test_any_table_with_faces_and_lengths(tmp_path, text):
    (tmp_path / "readings.csv").write_text(text)
    assert lengths(tmp_path / "readings.csv") == pytest.approx(CUBE)


@pytest.mark.parametrize(
    "text",
    [
        "face,1,2,3\nbefore,16.3,16.2,16.4\nafter,16.02,15.84,16.1",
        "face,before,after\n1,16.3,16.02\n2,16.2,15.8",
    ],
)
def test_two_sets_of_lengths_are_refused(tmp_path, text):
    (tmp_path / "readings.csv").write_text(text)
    with pytest.raises(fab.InputError, match="one face and then one length"):
        lengths(tmp_path / "readings.csv")


def test_a_cell_that_is_no_length_is_named(tmp_path):
    (tmp_path / "readings.csv").write_text("mm,face\n16.02,1\nn/a,2\n16.10,3")
    with pytest.raises(fab.InputError, match="line 3: 2 to 5: 'n/a' is not a length"):
        lengths(tmp_path / "readings.csv")
