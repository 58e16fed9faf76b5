"""Layout files that give each value's neighbours, read off a die from its directions alone."""

import random
import re

import numpy as np
import pytest
from numbering_oracle import Numbered
from sweeps import one_in

import fab

D120 = "disdyakis-triacontahedron"


def read_off(shown, seed=0):
    """Each face's value and those around it, clockwise from above, in a random order and from any edge."""
    die, shuffle = Numbered(shown.to_json()["outcomes"]), random.Random(seed)
    names = ["reroll" if each.reroll else int(each.label) for each in shown.outcomes]
    entries = []
    for face, top in enumerate(die.normals):
        near = shuffle.sample(sorted(die.neighbours(face)), len(die.neighbours(face)))
        right = np.cross(die.normals[near[0]], top)
        up = np.cross(top, right)
        near.sort(key=lambda other: np.arctan2(die.normals[other] @ right, die.normals[other] @ up))
        entries.append((names[face], [names[other] for other in near]))
    return shuffle.sample(entries, len(entries))


def table_of(entries):
    table = {}
    for value, around in entries:
        table.setdefault(value, []).append(around)
    return {value: rings if len(rings) > 1 else rings[0] for value, rings in table.items()}


def saved(folder, table, head=""):
    lines = (f"{value} = {around}".replace("'", '"') for value, around in table.items())
    (folder / "copy.toml").write_text(f"version = 1\n{head}[neighbours]\n" + "\n".join(lines))
    return folder / "copy.toml"


def rings(shown):
    """The die's entries in a form that no turn of it changes, but a mirror does."""
    starts = lambda ring: (ring[at:] + ring[:at] for at in range(len(ring)))  # noqa: E731
    return sorted(str((value, min(map(str, starts(ring))))) for value, ring in read_off(shown))


@pytest.mark.parametrize(
    ("die", "shape"),
    one_in(
        2,
        [
            *(
                (die, None)
                for die in ("d3", "d4", "d6", "d8", "d10", "d00", "d12", "d20", "d30", "d100", "d120")
            ),
            ("d20", D120),
        ],
    ),
)
def test_a_die_is_copied_however_it_is_held(tmp_path, die, shape):
    (real,) = fab.show_layouts(die, shape=shape)
    one, other = (
        fab.show_layouts(die, saved(tmp_path, table_of(read_off(real, seed))), shape=shape)[0]
        for seed in (1, 2)
    )
    assert one.outcomes == other.outcomes and rings(one) == rings(real)
    assert one.scores.families["vertices"].deviation == real.scores.families["vertices"].deviation


def test_the_manuals_cube_is_the_one_in_shops(cli, tmp_path):
    """With 1 on top, 2 and 3 follow it anticlockwise round their corner. One entry says it all."""
    saved(tmp_path, {1: [2, 4, 5, 3]}, 'die = "d6"\n')
    assert rings(fab.show_layouts("d6", "copy.toml")[0]) == rings(fab.show_layouts("d6", "classic")[0])
    assert cli("build", "d6", "--layout", "copy.toml").status == 0
    (tmp_path / "rolls.txt").write_text("1 2 3 4 5 6 " * 20)
    assert cli("rolls", "rolls.txt", "--die", "copy.toml", "--json").json["n"] == 120


def test_a_d10s_neighbours_serve_a_d00(tmp_path):
    (real,) = fab.show_layouts("d10", "classic")
    (copy,) = fab.show_layouts("d00", saved(tmp_path, table_of(read_off(real)), 'die = "d10"\n'))
    assert rings(copy) == rings(fab.show_layouts("d00", "classic")[0])


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda table: table[7].reverse(), r"against the rest: 7 = \[[^]]*\]\.$"),
        (lambda table: table[7].pop(), r"7 = .* shares an edge with 3 others"),
        (lambda table: table[7].__setitem__(0, 21), r"7 = .* has no 21"),
        (lambda table: table[7].__setitem__(0, 7), r"7 = .* names 7 too often"),
        (lambda table: table[7].__setitem__(0, 14), r"7 = .* 7 is not among the neighbours of 14"),
        (
            lambda table: [table[7].reverse(), table[14].reverse()],
            r"the rest: (7|14) = \[[^]]*\], (7|14) = \[[^]]*\]\.$",
        ),
        (lambda table: [table.pop(value) for value in range(1, 19)], "too few values .* Add the neighbours"),
    ],
)
def test_entries_that_no_die_could_have_are_named(tmp_path, change, named):
    table = table_of(read_off(fab.show_layouts("d20")[0]))
    change(table)
    with pytest.raises(fab.InputError, match=named):
        fab.show_layouts("d20", saved(tmp_path, table))


def test_a_repeated_value_needs_a_list_for_each_face(tmp_path):
    with pytest.raises(fab.InputError, match="1 is on 2 faces of this d3, so give it a list for each"):
        fab.show_layouts("d3", saved(tmp_path, {1: [2, 3, 2, 3]}))


def test_neighbours_that_fit_unlike_edges_in_two_ways_are_refused(tmp_path):
    with pytest.raises(fab.InputError, match="more than one way"):
        table = table_of(read_off(fab.show_layouts("d12")[0]))
        fab.show_layouts("d12", saved(tmp_path, table), shape="pyritohedron")


def test_a_d00_may_be_typed_as_it_is_printed(tmp_path):
    (real,) = fab.show_layouts("d00", "classic")
    path = saved(tmp_path, table_of(read_off(real)))
    path.write_text(re.sub(r"\b0\b", "00", path.read_text()))
    assert rings(fab.show_layouts("d00", path)[0]) == rings(real)


def test_an_entry_that_is_out_of_order_is_named(tmp_path):
    table = table_of(read_off(fab.show_layouts("d12")[0]))
    table[5][:2] = table[5][1::-1]
    with pytest.raises(fab.InputError, match="those of 5 cannot lie among the others"):
        fab.show_layouts("d12", saved(tmp_path, table))
