"""What earlier builds left in the output folder, where it could be taken for this one's."""

import re
from collections.abc import Callable, Collection, Iterator, Set
from contextlib import suppress
from pathlib import Path

from fab._base.checksums import is_ours
from fab._base.findings import Finding
from fab._base.wording import in_a_list
from fab._base.writing import was_moved_aside
from fab._build.results import Build
from fab._job.die_names import EXTRA_FOLDERS, is_reserved
from fab._job.options import MACHINED

_MOST_NAMED = 12


def superseded(built: Build) -> list[Path]:
    """Return the other files in the folders of per-face files, where they would pass for this build's."""
    groups = [paths for die in built.dice for kind, paths in die.files.items() if kind in MACHINED]
    groups += [built.set_files.get(kind, []) for kind in ("program", "passes")]
    current = {path for paths in groups for path in paths}
    others = {path for folder in {path.parent for path in current} for path in _inside(folder)} - current
    return sorted(others)


def partial_set_findings(built: Build, folder: Path, left_out: Collection[str]) -> list[Finding]:
    """Return a warning if files of the whole set are about to lose the dice that were `left_out`."""
    dice = [die.name for die in built.dice]
    names = [
        path.relative_to(folder).as_posix()
        for paths in built.set_files.values()
        for path in paths
        if _owner(path.relative_to(folder)) not in dice and path.exists()
    ]
    if not (left_out and names):
        return []
    message = (
        f"these files were written again, and now hold only {in_a_list(dice)}: {', '.join(names)}. To have "
        f"{in_a_list(list(left_out))} in them too, build again without <<only>>."
    )
    return [Finding("partial-set", "warning", message)]


def stale_file_findings(
    built: Build,
    folder: Path,
    current: Set[Path],
    is_input: Callable[[Path], bool],
    left_out: Collection[str],
) -> list[Finding]:
    """Return a finding that names our earlier files in `folder`, apart from those of the dice `left_out`."""
    stale = [
        path
        for path in _candidates(folder)
        if path not in current
        and _owner(path.relative_to(folder)) not in left_out
        and is_ours(path)
        and not (is_input(path) or was_moved_aside(path))
    ]
    if not stale:
        return []
    whole_folders = _wholly_stale_folders(stale) - {folder}
    names = [
        f"{path.parent.relative_to(folder).as_posix()}/"
        if path.parent in whole_folders
        else path.relative_to(folder).as_posix()
        for path in stale
    ]
    # Another die's solids mislead nobody, so they come last and are not worth a warning.
    dice = {die.name for die in built.dice}
    misleading = {name: "/" in name or _stem(name) in dice or is_reserved(_stem(name)) for name in names}
    named = sorted(misleading, key=lambda name: (not misleading[name], "/" in name, name))
    more = f" and {len(named) - _MOST_NAMED} more" if len(named) > _MOST_NAMED else ""
    message = (
        f"{folder} also holds files of an earlier build: {', '.join(named[:_MOST_NAMED])}{more}. "
        "They were left as they are. Remove what you do not need, so that no wrong one is used."
    )
    return [Finding("stale-files", "warning" if any(misleading.values()) else "info", message)]


def _owner(path: Path) -> str:
    """Return the name of the die that a path within the output folder would belong to."""
    if path.parts[0] in EXTRA_FOLDERS:
        return re.sub(r"(\.\d+)?-(plug-\d|[a-z]+)$", "", path.stem)
    return _stem(path.parts[0])


def _stem(name: str) -> str:
    """Return a file's name without any of its suffixes, such as d6 for d6.cura.3mf."""
    return name.partition(".")[0]


def _wholly_stale_folders(stale: list[Path]) -> set[Path]:
    """Return the folders that hold nothing but stale files, and so can be deleted whole."""
    gone = set(stale)
    for folder in sorted({path.parent for path in stale}, key=lambda each: -len(each.parts)):
        if gone.issuperset(_inside(folder)):
            gone.add(folder)
    return gone.difference(stale)


def _candidates(folder: Path) -> Iterator[Path]:
    """Yield each path in the output folder where a build might have written a file."""
    for path in _inside(folder):
        yield path
        per_face = [file for kind in (*MACHINED, "passes") for file in _inside(path / kind)]
        if per_face or path.name in EXTRA_FOLDERS or is_ours(path / "setup.html"):
            yield from (*_inside(path), *per_face)


def _inside(folder: Path) -> list[Path]:
    """Return a folder's entries in order, or none if it cannot be read."""
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []
