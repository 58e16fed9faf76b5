import ast
import dataclasses
import inspect
import pickle
import re
import typing
from pathlib import Path

import pytest
import trimesh

import fab

ROOT = Path(__file__).parents[2]


def types_in(hint):
    yield hint
    for part in typing.get_args(hint):
        yield from types_in(part)


@pytest.mark.parametrize("name", fab.__all__)
def test_every_type_in_a_public_signature_is_public(name):
    public = getattr(fab, name)
    hints = (
        typing.get_type_hints(public)
        if inspect.isfunction(public) or dataclasses.is_dataclass(public)
        else {}
    )
    used = (kind for key, hint in hints.items() if not key.startswith("_") for kind in types_in(hint))
    ours = {kind.__name__ for kind in used if inspect.isclass(kind) and kind.__module__.startswith("fab")}
    assert ours <= set(fab.__all__) and public.__module__.startswith("fab._")


def test_a_mapping_builds_as_its_job_file_does(tmp_path):
    (tmp_path / "job.toml").write_text('edge = "round:1"\n[[dice]]\ndie = "d6"\nface.6.label = "X"')
    job = {"edge": "round:1", "dice": [{"die": "d6", "face": {6: {"label": "X"}}}]}
    one, other = (
        fab.build(each, out=tmp_path / str(n)).dice[0] for n, each in enumerate([job, tmp_path / "job.toml"])
    )
    assert one.files["stl"][0].read_bytes() == other.files["stl"][0].read_bytes()
    with pytest.raises(fab.InputError, match=r"^dice\[0\]\.size: 'big' is not a length"):
        fab.build({"dice": [{"die": "d6", "size": "big"}]})


def problems(tmp_path, text, **flags):
    (tmp_path / "job.toml").write_text(text)
    with pytest.raises(fab.InputError) as refused:
        fab.build(tmp_path / "job.toml", out=tmp_path, **flags)
    again = pickle.loads(pickle.dumps(refused.value))
    assert (str(again), again.problems) == (str(refused.value), refused.value.problems)
    return refused.value.problems


def test_a_mistake_in_an_entry_is_data(tmp_path):
    found = problems(tmp_path, 'dept = 1\n[[dice]]\ndie = "d6"\n[dice.face.6]\nscale = "x"', size="big")
    file = tmp_path / "job.toml"
    assert [(p.option, p.die, p.face, p.file, p.line) for p in found] == [
        ("size", None, None, None, None),
        ("dept", None, None, file, 1),
        ("scale", "d6", "6", file, 5),
    ]


def test_a_die_that_cannot_be_made_is_data(tmp_path):
    text = (
        'text_height = 5.5\n[[dice]]\ndie = "d20"\nname = "big"\n[[dice]]\ndie = "d10"\nsize = '
        "40\n[dice.face.0]\nscale = 9"
    )
    tall, scaled = problems(tmp_path, text)
    assert (tall.option, tall.die, tall.line) == ("text_height", "big", 1)
    assert [list(remedy) for remedy in tall.remedies] == [["fit"], ["text_height"], ["size"]]
    assert "text_height = " in tall.message and "--" not in tall.message
    assert (scaled.option, scaled.die, scaled.face, scaled.line) == ("scale", "d10", "10", 9)


def test_only_the_command_line_spells_flags():
    for path in (ROOT / "fab").rglob("*.py"):
        if not {"_cli", "_report", "wording.py"} & set(path.parts):  # the report has CSS variables
            tree = ast.parse(path.read_text(encoding="utf-8"))
            remarks = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
            texts = (
                node.value
                for node in ast.walk(tree)
                if isinstance(node, ast.Constant) and node not in remarks
            )
            assert not [text for text in texts if re.search(r"(?<![\w-])--[a-z]{2}", str(text))], path


def test_a_preview_is_the_build_without_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    job = {"edge": "chamfer:0.5", "dice": ["d4", {"die": "d12", "compensate": "centroid"}]}
    previewed = fab.preview(job).dice
    assert not list(tmp_path.iterdir())
    for seen, built in zip(previewed, fab.build(job).dice, strict=True):
        assert (seen.mass, seen.bias, seen.outcomes, seen.files) == (
            built.mass,
            built.bias,
            built.outcomes,
            {},
        )
        assert (
            seen.vertices[seen.triangles] == trimesh.load_mesh(built.files["stl"][0], process=False).triangles
        ).all()
    with pytest.raises(fab.InputError, match="d6: face"):
        fab.preview({"dice": ["d6"], "text_height": 30})
