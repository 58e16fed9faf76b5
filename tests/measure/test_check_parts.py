"""A die gives the same figures however a file divides it into parts, and whatever else the file holds."""

import struct
from pathlib import Path

import numpy as np
import outside
import pytest
import trimesh
from bias_models import PLACE, TURN, blank, hollowed, posed, saved, to_trimesh
from manifold3d import Manifold
from slicer_files import as_3mf
from sweeps import long, long_unless

import fab
from fab._measure.models.bodies import Solid
from fab._measure.models.hulls import HulledShell
from fab._measure.models.shells import closed_shell

CASES = Path(__file__).parent / "cases"
CUBE = Manifold.cube((16, 16, 16), True)
PIT = Manifold.cube((4, 4, 2), True).translate((1, 0, 7))
PITTED = -np.array([1, 0, 7]) * 32 / (4096 - 32) * 1000
ON_THE_BED = "0 1 0 -1 0 0 0 0 1 131.5 97.25 8"

pytestmark = pytest.mark.usefixtures("cli")  # for its empty folder


def as_stl(parts):
    return saved(trimesh.util.concatenate([to_trimesh(part) for part in parts]), "die.stl")


def only_die(file, **options):
    (die,) = fab.check(file, **options).dice
    return die


def codes(result):
    return {finding.code for finding in result.findings}


def pyramids():
    return [np.vstack([corners, np.zeros(3)]) for corners in to_trimesh(blank()).triangles]


UNBALANCED = "d6 --emboss --bumpers 1 --size-across faces --compensate none"


@pytest.mark.parametrize(
    "words",
    [
        UNBALANCED,
        long("d20 --emboss --bumpers 0.5"),
        long("d6 --emboss --pips --bumpers 1"),
        long("d4 --emboss"),
        "d8 --bumpers 0.5 --keep-bumpers",
        long("d6 --pips --edge round:1"),
        "d4 --edge chamfer:1",
    ],
)
def test_our_3mf_measures_as_our_stl(cli, words):
    (built,) = cli("build", *words.split(), "--format", "stl,3mf", "--json").json["dice"]
    whole, parts = (only_die(built["files"][kind][0], fill="none") for kind in ("stl", "3mf"))
    assert parts.mass.centroid_um == pytest.approx(whole.mass.centroid_um, abs=0.02)
    assert (parts.size_mm, parts.mass.volume_mm3) == pytest.approx((whole.size_mm, whole.mass.volume_mm3))
    assert codes(parts) == codes(whole)
    if words == UNBALANCED:
        assert parts.mass.centroid_shift_um == pytest.approx(26.43, abs=0.01)


@pytest.mark.parametrize("form", ["prusa", "bambu", "objects", "grouped"])
def test_each_slicers_form_gives_the_same_figures(form):
    file = as_3mf([CUBE - PIT, PIT], form, place=ON_THE_BED)
    assert only_die(file, fill="none").mass.centroid_um == pytest.approx(PITTED[[1, 0, 2]], abs=0.01)
    die = only_die(file)
    assert (die.centre_mm, "inlay" in codes(die)) == (pytest.approx((131.5, 97.25, 8)), True)
    assert die.mass.centroid_shift_um < 0.01
    rimmed = CUBE - Manifold.cube((14, 14, 2), True).translate((0, 0, 7))
    for sunk in (0, 0.5):
        label = Manifold.cube((4, 4, 1 + sunk)).translate((0, 0, 6 - sunk))
        die = only_die(as_3mf([rimmed, label], form, place=ON_THE_BED))
        assert (die.mass.volume_mm3, "inlay" in codes(die)) == (pytest.approx(4096 - 392 + 16), False)


def test_an_inlay_with_play_or_of_two_colours_or_never_cut_out():
    loose = Manifold.cube((3.8, 3.8, 2), True).translate((1, 0, 7))
    core = Manifold.cube((2, 2, 2), True).translate((1, 0, 7))
    for inlay in ([loose], [PIT - core, core]):
        assert only_die(as_3mf([CUBE - PIT, *inlay], "bambu"), fill="none").mass.centroid_um == pytest.approx(
            PITTED, abs=0.01
        )
    heavy = only_die(as_3mf([CUBE, PIT], "bambu"), material=1, fill=3)
    assert heavy.mass.centroid_um == pytest.approx(np.array([1, 0, 7]) * 64 / 4160 * 1000, abs=0.01)


def test_a_leak_in_one_die_leaves_the_inlay_of_another_alone():
    leaky = to_trimesh(blank().translate((40, 0, 0)))
    leaky.update_faces(np.arange(20) > 0)
    first = fab.check(as_3mf([CUBE - PIT, PIT, leaky], "objects"), fill="none").dice[0]
    assert first.mass.centroid_um == pytest.approx(PITTED, abs=0.01)


@pytest.mark.parametrize("seed", long_unless(lambda seed: seed < 3, range(12)))
@pytest.mark.parametrize("overlap", [0, 0.4])
def test_a_die_cut_anywhere_is_still_one_die(seed, overlap):
    random = np.random.default_rng(seed)
    solid, shift = hollowed(blank(("cube", "icosahedron", "dodecahedron")[seed % 3]), (1, 2, -2), 3)
    parts = [posed(solid)]
    for _ in range(1 + seed % 2):
        normal = random.normal(size=3)
        normal /= np.linalg.norm(normal)
        level = normal @ PLACE + random.uniform(-7, 7)
        halves = [(p.trim_by_plane(normal, level - overlap), p.trim_by_plane(-normal, -level)) for p in parts]
        parts = [half for pair in halves for half in pair if not half.is_empty()]
    for file in (as_3mf(parts, "objects"), as_stl(parts))[: 1 if overlap else 2]:
        die = only_die(file)
        assert die.mass.centroid_um == pytest.approx(TURN @ shift, abs=0.05)
        assert (die.size_mm, die.mass.volume_mm3) == pytest.approx((20, solid.volume()), rel=1e-5)


def test_a_body_that_passes_through_itself_is_too_damaged_to_unite():
    # A pentagram winds twice round its middle. A union would take a pin there away, and not add it.
    angles = np.arange(5) * 4 * np.pi / 5
    ring = np.column_stack([10 * np.cos(angles), 10 * np.sin(angles), np.zeros(5)])
    triangles = [t for i in range(5) for t in ((i, (i + 1) % 5, 5), ((i + 1) % 5, i, 6))]
    star = closed_shell(np.vstack([ring, (0, 0, 10), (0, 0, -10)]), np.array(triangles))
    pin = to_trimesh(Manifold.cube((1, 1, 21), True))
    solid = Solid(HulledShell(star), [closed_shell(np.array(pin.vertices), np.array(pin.faces))])
    assert solid.outer.volume == pytest.approx(5 * 50 * np.sin(4 * np.pi / 5) * 20 / 3 + 21)
    assert ["too damaged to unite" in finding.message for finding in solid.findings()] == [True]


def test_twenty_pyramids_are_a_d20():
    parts = [posed(Manifold.hull_points(points)) for points in pyramids()]
    for file in (as_3mf(parts, "grouped"), as_stl(parts)):
        die = only_die(file)
        assert (die.sides, die.size_mm, die.bias.verdict) == (20, pytest.approx(20), "pass")
        assert die.mass.centroid_shift_um < 0.02


@pytest.mark.long
def test_twenty_pyramids_in_a_step_file_are_a_d20():
    try:
        import cadquery as cq
    except ImportError:
        outside.missing("cadquery")

    def tetrahedron(points):
        sides = ([tuple(p) for p in np.delete(points, apex, axis=0)] for apex in range(4))
        faces = [cq.Face.makeFromWires(cq.Wire.makePolygon(side, close=True)) for side in sides]
        return cq.Solid.makeSolid(cq.Shell.makeShell(faces))

    cq.Compound.makeCompound([tetrahedron(p @ TURN.T + PLACE) for p in pyramids()]).exportStep("d20.step")
    die = only_die("d20.step")
    assert (die.sides, die.mass.volume_mm3) == (20, pytest.approx(blank().volume()))
    assert die.mass.centroid_shift_um < 0.02


def test_a_core_with_a_plate_on_each_face_and_an_inlay_in_one():
    core = Manifold.cube((10, 10, 10), True)
    sides = [(0, 0, 0), (180, 0, 0), (90, 0, 0), (-90, 0, 0), (0, 90, 0), (0, -90, 0)]
    plate = Manifold.hull_points([(x * r, y * r, r) for r in (5, 8) for x in (-1, 1) for y in (-1, 1)])
    die = only_die(as_3mf([core, *(plate.rotate(side) - PIT for side in sides), PIT], "grouped"), fill="none")
    assert (die.size_mm, die.mass.centroid_um) == (16, pytest.approx(PITTED, abs=0.01))


@pytest.mark.parametrize("has_raft", [False, long(True)])
def test_dice_that_touch_are_measured_apart(has_raft):
    rafts = [Manifold.cube((60, 30, 2), True).translate((8, 0, -9))] if has_raft else []
    result = fab.check(as_3mf([CUBE - PIT, CUBE.translate((16, 0, 0)), *rafts], "objects"))
    assert [die.mass.volume_mm3 for die in result.dice] == pytest.approx([4064, 4096])
    assert "touching" in codes(result)


@pytest.mark.parametrize(
    ("form", "mark"),
    [
        *(("objects", kind) for kind in ("support", "solidsupport", "other")),
        ("grouped", "support"),
        *(("prusa", kind) for kind in ("ParameterModifier", "SupportBlocker", "SupportEnforcer")),
        *(("bambu", kind) for kind in ("modifier_part", "support_blocker", "support_enforcer")),
        *(("cura", f"cura:{kind}_mesh") for kind in ("support", "anti_overhang", "infill", "cutting")),
    ],
)
def test_what_is_not_printed_as_the_die_is_left_out(form, mark):
    for place in ((0, 0, -9), (40, 0, 0)):
        result = fab.check(as_3mf([CUBE - PIT, Manifold.cube((6, 6, 6), True).translate(place)], form, mark))
        assert [die.mass.centroid_um for die in result.dice] == [pytest.approx(PITTED, abs=0.01)]
        assert codes(result) == {"left-out"}


@pytest.mark.parametrize(("form", "mark"), [("prusa", "NegativeVolume"), ("bambu", "negative_part")])
def test_a_negative_volume_is_cut_out(form, mark):
    result = fab.check(as_3mf([CUBE, Manifold.cube((4, 4, 6), True).translate((1, 0, 9))], form, mark))
    assert [die.mass.centroid_um for die in result.dice] == [pytest.approx(PITTED, abs=0.01)]
    assert codes(result) == {"negative-volume"}


@pytest.mark.parametrize("name", ["padded.stl", "zero-count.stl", "no-endsolid.stl"])
def test_an_untidy_stl_opens(name):
    die = only_die(CASES / name)
    assert (die.sides, die.size_mm, die.mass.volume_mm3) == (6, 16, pytest.approx(4096))


@pytest.mark.parametrize("header", [long(b""), b"solid facet"])
@pytest.mark.parametrize("count", [None, 0, 20, 0xFFFFFFFF])
@pytest.mark.parametrize("tail", [b"", b"\r\n", bytes(50), bytes(341), b"\x1a" * 128], ids=len)
def test_a_binary_stl_is_read_whole_whatever_its_count_and_padding(header, count, tail):
    solid, shift = hollowed(blank(), (1, 2, 3), 3)
    data = to_trimesh(solid).export(file_type="stl")
    counted = data[80:84] if count is None else struct.pack("<I", count)
    Path("die.stl").write_bytes(header.ljust(80) + counted + data[84:] + tail)
    assert only_die("die.stl").mass.centroid_um == pytest.approx(shift, abs=0.01)


@pytest.mark.parametrize(("name", "end"), [("padded", 684), ("zero-count", 684), long("no-endsolid", 1386)])
def test_an_stl_cut_at_any_byte_is_refused(name, end):
    data = (CASES / f"{name}.stl").read_bytes()
    for length in range(end):
        Path("die.stl").write_bytes(data[:length])
        with pytest.raises(fab.InputError):
            fab.check("die.stl")


def test_no_option_is_dropped_in_silence(cli):
    stl, threemf = as_stl([CUBE - PIT]), as_3mf([CUBE - PIT, PIT], "bambu")
    tries = {
        ("check", file): ("--units cm", "--material pla", "--fill pla", "--warn-above 0.01", "--fail-above 9",
                          "--size-tolerance 0.1", "--format html", "-o pages")
        for file in (stl, threemf)
    } | {
        ("simulate", die, "--throws", "200"): ("--seed 1", "--surface felt", "--solid 2", "--shape cube",
                                               "--layout classic", "--size 20", "--shift 1", "--squash 9")
        for die in (stl, "d8")
    }  # fmt: skip
    for command, options in tries.items():
        plain = cli(*command, "--json")
        for option in options:
            run = cli(*command, "--json", *option.split())
            named = option.split()[0] in run.err or option.split()[1] in run.err
            assert named if run.status == 2 else run.out != plain.out, (command, option)


def test_messages_keep_their_sense_at_the_edges():
    def message(solid, code):
        return next(each.message for each in only_die(as_stl([solid])).findings if each.code == code)

    assert "just under 4 mm" in message(Manifold.cube((3.999,) * 3), "units")
    assert "0.01580 to 0.01600 mm" in message(Manifold.cube((0.016, 0.016, 0.0158)), "unequal-axes")


@pytest.mark.parametrize("form", ["prusa", "bambu"])
def test_a_negative_volume_that_leaks_is_refused(form):
    leaky = to_trimesh(PIT)
    leaky.update_faces(np.arange(12) > 0)
    with pytest.raises(fab.InputError, match="because a mesh leaks"):
        fab.check(as_3mf([CUBE, leaky], form, "NegativeVolume"))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("factor", ["inf", "1e308"])
def test_a_transform_that_overflows_is_refused_without_warnings(factor):
    with pytest.raises(fab.InputError, match="no usable numbers"):
        fab.check(as_3mf([CUBE], "objects", place=f"{factor} 0 0 0 1 0 0 0 1 0 0 0"))


def test_a_contact_too_small_to_draw_does_not_stop_the_search_for_supports():
    with pytest.raises(fab.InputError, match="enclose no solid"):
        fab.check(CASES / "torn-cube.stl")
