"""The page speaks to a maker, who has no command line."""

import re
from pathlib import Path

import pytest
from scipy import stats

import fab
from fab._base.findings import Finding, with_remedies
from fab._job.options import OPTIONS
from fab._studio import catalogue, vocabulary
from fab._studio.messages import error_text, shown_finding
from fab._studio.wire.records import RollLog
from fab._studio.worker.rolls import judge_rolls

JARGON = re.compile(r"`|--|<<|centroid|inertia|[Cc]ompensat|p-value|\bum\b|[a-z]:[A-Z\d]")


def test_no_help_is_for_the_command_line():
    assert (vocabulary.HELP.keys() | vocabulary.CHOICES.keys()) <= OPTIONS.keys()
    for key, option in catalogue.catalogue().options.items():
        assert not JARGON.search(option.help), key


@pytest.mark.parametrize(
    "entries",
    [
        {"die": "d6", "face": {"6": {"depth": 2.5}}},
        {"die": "d6", "face": {"6": {"depth": 2.5}}, "compensate": "inertia", "max_depth": 0.8},
        {"die": "d4", "shape": "crystal", "proportions": {"cap": 1}, "compensate": "centroid"},
        {"die": "d5", "shape": "prism"},
        {"die": "d6", "hollow": 2, "plugs": False},
    ],
    ids=str,
)
def test_findings_and_their_buttons_are_plain(entries):
    shown = [shown_finding(finding) for finding in fab.preview({"dice": [entries]}).dice[0].findings]
    assert shown
    for finding in shown:
        for text in (finding.message, *(remedy.label for remedy in finding.remedies)):
            assert not JARGON.search(text), text


@pytest.mark.parametrize(
    "entries", [{"shape": "crystal:4"}, {"font": "nonesuch"}, {"format": "gcode"}, {"tool": "saw"}], ids=str
)
def test_problems_are_plain(entries):
    with pytest.raises(fab.InputError) as raised:
        fab.preview({"dice": ["d8"], **entries})
    assert not JARGON.search(error_text(raised.value))


def test_few_rolls_are_called_too_few():
    (finding,) = judge_rolls(RollLog("1 2 3", "d6")).findings
    assert "the verdict is only rough" in finding.message


def test_a_question_speaks_of_its_own_buttons():
    asked = judge_rolls(RollLog("roll,result\n1,2\n1,5\n3,3"))
    labels = [answer.label for answer in asked.answers]
    assert labels[:2] == ["Column: roll", "Column: result"]
    assert re.findall("\u201c(.*?)\u201d", asked.refusal) == labels


def test_the_buttons_settle_whether_a_log_is_of_one_die():
    log = "owner,roll\n" + "".join(f"Ann,{roll}\nBob,{roll}\n" for roll in [1, 2, 3, 4, 5, 6] * 3)
    answers = judge_rolls(RollLog(log)).answers
    assert [answer.label for answer in answers] == ["Each is a die", "All are one die"]
    judged = [judge_rolls(RollLog(log, **{answer.key: True})).dice for answer in answers]
    assert [[die.n for die in dice] for dice in judged] == [[18, 18], [36]]


@pytest.mark.parametrize("text", ["3 6", "3,6", "3, 6", "3\n6", "3; 6"])
def test_two_rolls_are_never_a_value_and_its_count(text):
    assert [die.n for die in judge_rolls(RollLog(text, "d6")).dice] == [2]


@pytest.mark.parametrize(("die", "text"), [("d6", "1 2 3 4 5 6 " * 20), ("2d6", "7 " * 50), ("d20", "3")])
def test_the_chart_has_a_band_for_luck(die, text):
    (judged,) = judge_rolls(RollLog(text, die)).dice
    for value in judged.values:
        counts = stats.binom.interval(1 - 0.05 / len(judged.values), judged.n, value.fair)
        assert value.luck == pytest.approx([count / judged.n for count in counts])


def test_each_command_that_a_message_names_has_its_place_on_the_page():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(fab.__file__).parent.rglob("*.py"))
    assert set(re.findall(r"<<command ([a-z ]+)>>", source)) == vocabulary.PLACES.keys()


def test_every_kind_of_file_and_every_numbering_has_a_hint():
    options = catalogue.catalogue().options
    assert options["format"].choice_hints.keys() == set(options["format"].choices)
    assert options["layout"].choice_hints.keys() == set(options["layout"].examples)


def test_a_switch_is_turned_on_rather_than_set_to_a_number():
    shown = shown_finding(with_remedies(Finding("unplugged", "info", "Use <<plugs>>."), {"plugs": True}))
    assert shown.remedies[0].label == "Turn on \u201cPlug the drains\u201d"
