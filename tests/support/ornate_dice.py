"""Seeded mixes of ornament on every shape, finish and route, and what must hold of each."""

import random

import numpy as np
import shapely
from reloading import closed_body
from variety import offered

import fab
from fab._build.die_models import design_of
from fab._job.routes import ROUTES
from fab._job.styles import STYLES
from fab._mass.closed_form import face_moments
from fab._ornament.borders import BORDERS
from fab._ornament.patterns import PATTERNS

FINISHES = (
    *({}, {}, {"edge": "round:0.8"}, {"edge": "chamfer:0.3"}, {"emboss": True}, {"bumpers": 0.5}),
    *({"fins": True}, {"sanding": 0.1}, {"hollow": 2.5}, {"draft": 4}, {"fill": "pla"}, {"vary": "weight"}),
)
# Throws would take most of the time, so the verdicts are left to shapes whose gains are stored.
_MOST_SIDES = 30


def random_mix(seed):
    """Returns a die's name and its options."""
    chance = random.Random(seed)
    die, shape = chance.choice([each for each in offered(classic=True) if int(each[0][1:]) <= _MOST_SIDES])
    route = chance.choice([None, *ROUTES])
    options = (
        {"shape": shape, "format": "stl"} | chance.choice(FINISHES) | ({"route": route} if route else {})
    )
    options |= {"mould": "none"} if route == "casting" else {}
    if chance.random() < 0.3:
        return die, options | {"style": chance.choice(STYLES)}
    for kind, names in chance.choice(
        [[("border", BORDERS)], [("pattern", PATTERNS)], [("border", BORDERS), ("pattern", PATTERNS)]]
    ):
        options |= {
            kind: chance.choice(list(names)),
            f"{kind}_relief": chance.choice(["auto", "cut", "raised"]),
        }
    return die, options | ({"panel": chance.choice([0.3, 0.5])} if chance.random() < 0.3 else {})


def built_or_mended(die, options, folder):
    """Returns the built die and its options, and whether it was refused at first. Each remedy must work."""
    try:
        return fab.build(die, out=folder, **options).dice[0], options, False
    except fab.InputError as error:
        assert all(problem.option and problem.remedies for problem in error.problems), error
        for problem in error.problems:
            options = {
                key: given for key, given in (options | problem.remedies[0]).items() if given is not None
            }
    return *built_or_mended(die, options, folder)[:2], True


def check_ornate_die(built, options):
    """Asserts that its STL is the die that was judged, lies flat, and has ornament that is clear and even."""
    mesh, die = closed_body(built.files["stl"][0]), design_of(built).die
    if die.blank == die.blank.finished and not {"fins", "hollow", "fill"} & options.keys():
        assert abs(mesh.volume / built.mass.volume_mm3 - 1) < 1e-4, "volume"
        assert np.linalg.norm(mesh.center_mass * 1000 - built.mass.centroid_um) < 0.2, "centroid"
        for face in die.faces:
            heights = mesh.vertices @ face.frame.normal
            on_table = face.frame.to_face(mesh.vertices[heights > heights.max() - 1e-3])[:, :2]
            flat = shapely.Polygon(die.blank.flat_corners(die.faces.index(face), face.frame))
            assert shapely.MultiPoint(on_table).convex_hull.area > 0.99 * flat.area, "leans"
    shift = np.zeros(3)
    for face in die.faces:
        for region in (each for each in face.regions if each.is_ornament):
            others = [each.outline.polygon for each in face.regions if each is not region]
            assert not shapely.dwithin(region.outline.polygon, others, 0.09).any(), "touches"
        shift += (face_moments(face) - face_moments(face.labels)).first / mesh.volume
    if die.shape.is_symmetric and not die.cavity:
        idle = np.reshape(die.shape.idle_directions, (-1, 3))
        assert np.linalg.norm(shift - shift @ idle.T @ idle) < 1e-4, "the ornament is off balance"
