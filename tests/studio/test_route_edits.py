"""Each route keeps its own settings in the job, and choosing one edits nothing else."""

import pytest
from studio_edits import design, edit, problems

import fab
from fab._job.routes import ROUTES

DESIGN = """\
version = 2
emboss = true  # as my last set

[[dice]]
die = "d6"
depth = 1

[[dice]]
die = "d8"
"""


@pytest.fixture
def open_job(workspace):
    workspace.start(DESIGN, {}, "New set")
    return workspace.open_job


def change(open_job, kind="set", **request):
    details = {key: request.pop(key) for key in ("die", "dice", "forRoute") if key in request}
    return edit(open_job, kind, changes=request, **details)


def test_going_round_every_route_leaves_the_job_as_it_was(open_job):
    change(open_job, route="resin")
    change(open_job, fins=True, hollow=2, bumpers=1.5, forRoute=True)
    before, keys = open_job.text, [die.key for die in design(open_job).dice]
    for route in ROUTES:
        change(open_job, route=route)
        assert not problems(open_job)
        assert ("fins" in design(open_job).settings) == (route == "resin")
    change(open_job, route="resin")
    assert open_job.text == before and [die.key for die in design(open_job).dice] == keys


def test_an_edit_goes_to_the_design_or_to_the_route_that_it_is_about(open_job):
    change(open_job, route="mill")
    job = change(open_job, font="Cinzel Bold", material="aluminium", depth=0.2, only=["d6"])
    assert job["routes"] == {"mill": {"material": "aluminium", "depth": 0.2, "only": ["d6"]}}
    assert job["font"] == "Cinzel Bold" and design(open_job).on_route == ["depth", "material", "only"]
    job = change(open_job, blank_size=15.9, die="d6")
    assert job["dice"][0] == {"die": "d6", "depth": 1, "routes": {"mill": {"blank_size": 15.9}}}
    change(open_job, blank_size=None, die="d6")
    change(open_job, material=None, depth=None, only=None, font=None, route=None)
    assert open_job.text == DESIGN


def test_a_remedy_on_a_route_overrules_a_dies_own_setting_and_keeps_it(open_job):
    change(open_job, route="mill")
    change(open_job, "remedy", depth=0.2, dice=["d6", "d8"])
    assert [die.settings.depth for die in open_job.dice.values()] == [0.2, 0.2]
    change(open_job, route="resin")
    assert [die.settings.depth for die in open_job.dice.values()] == [1, 0.8]


@pytest.mark.parametrize(
    "text",
    [
        'route = "mill"\nroutes.mill.feed = 90\nroutes.cad.draft = 2\n',
        'route = "mill"\nroutes = {mill = {feed = 90}, cad = {draft = 2}}\n',
        'route = "Mill"\n[Routes.MILL]\nfeed = 90\n[[dice]]\ndie = "d6"\n[Routes.cad]\ndraft = 2\n',
    ],
    ids=["dotted", "inline", "after a die"],
)
def test_a_routes_table_is_edited_however_it_was_written(open_job, text):
    open_job.edit(f"version = 2\n{text}")
    change(open_job, spindle=9000, size=20)
    settings = open_job.dice["d6"].settings
    assert (settings.feed, settings.spindle, settings.size) == (90, 9000, 20)
    change(open_job, route="cad")
    assert (open_job.dice["d6"].settings.draft, open_job.dice["d6"].set_aside) == (2, {})


def test_a_shared_job_holds_the_files_of_every_route(open_job):
    name = open_job.file_store.add("art", "mark.svg", b"<svg/>")
    open_job.edit(f'version = 2\n[routes.laser.face.highest]\nart = "{name}"\n')
    assert [path.as_posix() for path in open_job.named_files()] == [name]


@pytest.mark.parametrize(
    "text",
    [
        'route = "resin"\n[[dice]]\ndie = "d6"\npanel = 0.5\nemboss = true\n'
        "[dice.routes.resin.face.6]\ndepth = 1.0\n",
        'dice = ["d6"]\ndepth = 9\n[face.highest]\ndepth = 9\n',
    ],
)
def test_a_remedy_reaches_a_face_whose_entry_is_the_routes_or_the_sets(text, job_of):
    open_job = job_of(text)
    (die,) = open_job.dice.values()
    with pytest.raises(fab.InputError) as caught:
        fab.preview(open_job.job.document)
    edit(open_job, "remedy", changes=caught.value.problems[0].remedies[0], dice=[die.name])
    assert fab.preview(open_job.job.document).dice
