"""Writes a run's files all together or not at all, and loses no file of the user's.

No file that the run reads is replaced. One that is not ours, or that has been edited, is moved aside.
"""

import filecmp
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path

from fab._base.checksums import Content, chunks_of, is_untouched, with_checksum
from fab._base.errors import InputError
from fab._base.findings import Finding

_MOST_NAMED = 12

# Whoever must tell a user what a stopped run has changed sets this to a list.
files_changed: ContextVar[list[Path] | None] = ContextVar("files_changed", default=None)


class Batch:
    """Files that wait under hidden names, and move into their places together as the `with` block ends.

    On any failure the disk is left as it was. `inputs` are the files that the run reads. Unless it
    `keeps_others`, it replaces whatever it finds. Runs that share a `tag` clear up after each other, so they
    must not run at once.
    """

    def __init__(self, tag: str = "", inputs: Iterable[Path] = (), *, keeps_others: bool = True) -> None:
        self._prefix = f".dicefab-{tag or os.urandom(4).hex()}-"
        self._keeps_others, self._numbers = keeps_others, count()
        self._inputs = set(map(_identity, inputs)) - {None}
        # For each path: where its new content waits, or None to delete it; and where its earlier file goes.
        self._changes: dict[Path, tuple[Path | None, Path]] = {}
        self._moved_aside: dict[Path, Path] = {}
        self._folders: set[Path] = set()
        self._new_folders: list[Path] = []
        self._begun: list[Path] = []  # the paths at which `_move_in` may have put a new file

    def __enter__(self) -> "Batch":
        return self

    def __exit__(self, failure: object, *details: object) -> None:
        if failure:
            return self._undo()
        try:
            self._move_in()
        except BaseException:
            self._undo()
            raise
        if (changed := files_changed.get()) is not None:
            changed += self._changes
        _discard(earlier for path, (_, earlier) in self._changes.items() if path not in self._moved_aside)

    @property
    def paths(self) -> set[Path]:
        """The files that the batch writes."""
        return {path for path, (new, _) in self._changes.items() if new}

    @property
    def findings(self) -> list[Finding]:
        """Once the batch has ended, a finding that says where any of the user's files were moved to."""
        if not self._moved_aside:
            return []
        moves = [f"{path} is now {aside.name}" for path, aside in self._moved_aside.items()]
        more = f"; and {len(moves) - _MOST_NAMED} more likewise" if len(moves) > _MOST_NAMED else ""
        message = (
            "what was in the way was moved aside, since dicefab did not write it or it has been edited: "
            f"{'; '.join(moves[:_MOST_NAMED])}{more}."
        )
        return [Finding("moved-aside", "warning", message)]

    def is_input(self, path: Path) -> bool:
        return _identity(path) in self._inputs

    def write(self, path: Path, content: Content) -> None:
        """Write `content` under a hidden name, to become `path`. Refuse a folder or one of the inputs."""
        with failing_to_write(path):
            os.fsencode(path)  # refused now, not when the other files have moved in
            if path.is_dir():
                raise InputError(
                    f"{path} is a folder, so no file can take that name. Move it or use <<out>>."
                )
            if self.is_input(path):
                raise InputError(
                    f"{path} is read by this run, and would also be written over. Nothing was changed. "
                    "Rename it, or write somewhere else with <<out>>."
                )
            self._prepare_folder(path.parent)
            new = self._hidden(path, "new")
            self._changes[path] = new, self._hidden(path, "old")
            with new.open("wb") as file:
                file.writelines(chunks_of(content))
            if not self._keeps_others and path.is_file():  # a job that was private stays so
                new.chmod(path.stat().st_mode)

    def remove_if_untouched(self, path: Path) -> bool:
        """Plan to delete `path` if it is our own unedited file and no input. Return whether it will go."""
        if goes := is_untouched(path) and not self.is_input(path):
            self._changes[path] = None, self._hidden(path, "old")
        return goes

    def _hidden(self, path: Path, role: str) -> Path:
        """Return a hidden name beside `path`, for its "new" or its "old" content."""
        return path.parent / f"{self._prefix}{next(self._numbers)}.{role}"

    def _prepare_folder(self, folder: Path) -> None:
        """Make a folder if need be, and clear it of the hidden files of a run that was killed."""
        if folder not in self._folders:
            self._folders.add(folder)
            self._new_folders += make_folder(folder)
            _discard(folder.glob(f"{self._prefix}*"))

    def _plan_moves_aside(self) -> None:
        """Choose a free name for each file in the way that is not ours. All are judged before any moves."""
        for path, (new, _) in self._changes.items():
            with failing_to_write(path):
                if new and os.path.lexists(path) and not is_untouched(path) and not _is_copy(path, new):
                    self._moved_aside[path] = _free_name(path)
                    self._changes[path] = new, self._moved_aside[path]

    def _move_in(self) -> None:
        """Rename each earlier file out of the way, and each new one into its place."""
        if self._keeps_others:
            self._plan_moves_aside()
        for path, (new, earlier) in self._changes.items():
            with failing_to_write(path):
                if os.path.lexists(path):
                    path.replace(earlier)
                self._begun.append(path)
                if new:
                    new.replace(path)

    def _undo(self) -> None:
        """Put every earlier file back, and delete the new ones."""
        stuck = []
        for path, (new, earlier) in self._changes.items():
            try:
                if os.path.lexists(earlier):
                    _put_back(earlier, path)
                elif path in self._begun:
                    path.unlink(missing_ok=True)
            except OSError:
                stuck.append(f"{path} (the earlier one is {earlier.name})" if earlier.exists() else str(path))
            _discard([new] if new else [])
        remove_if_empty(self._new_folders)
        if stuck:
            raise InputError(f"the run stopped, and these files could not be put back: {', '.join(stuck)}.")


def write_output(path: Path, content: bytes, inputs: Iterable[Path] = ()) -> list[Finding]:
    """Write a command's one file, with its checksum. Return a finding if another was moved aside."""
    with Batch(inputs=inputs) as batch:
        batch.write(path, with_checksum(path, content))
    return batch.findings


def replace_files(files: Mapping[Path, bytes]) -> None:
    """Write files together and move nothing aside: for our private folders, or a job that its user saves."""
    with Batch(keeps_others=False) as batch:
        for path, content in files.items():
            batch.write(path, content)


def was_moved_aside(path: Path) -> bool:
    """Return whether a file has the sort of name that `Batch` gives to one that it moves aside."""
    return bool(re.search(r"\.kept(-\d+)?$", path.stem))


def write_cached(path: Path, content: bytes) -> None:
    """Write a file of the cache if that can be done. If not, the next run works it out again."""
    unwatched = files_changed.set(None)
    with suppress(InputError):
        replace_files({path: content})
    files_changed.reset(unwatched)


@contextmanager
def failing_to_write(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` in the block into an `InputError` with advice."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror or error}. Earlier files are unchanged. "
            "Choose a folder that you can write to and that has room, with <<out>>."
        ) from None
    except UnicodeEncodeError:
        raise InputError(
            f"cannot write {str(path)!a}: this computer is not set up for such letters in a file's name. "
            "Use plain letters, or a UTF-8 locale."
        ) from None


def make_folder(folder: Path) -> list[Path]:
    """Make a folder with its parents, and return those that were missing, outermost first."""
    missing = [each for each in (*reversed(folder.parents), folder) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    return missing


def remove_if_empty(folders: list[Path]) -> None:
    """Delete those of the folders that are empty. They are given outermost first."""
    for folder in reversed(folders):
        with suppress(OSError):
            folder.rmdir()


def _identity(path: Path) -> tuple[int, int] | str | None:
    """Return what is the same for every name of one file, such as a link; None if there is no file."""
    with suppress(OSError, ValueError):
        status = path.stat()
        return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(path.resolve())
    return None


def _is_copy(path: Path, new: Path) -> bool:
    """Return whether the plain file at `path` has the same content as `new`."""
    with suppress(OSError):
        return not path.is_symlink() and filecmp.cmp(path, new, shallow=False)
    return False


def _free_name(path: Path) -> Path:
    """Return a name such as `d6.kept.stl` or `d6.kept-2.stl`. No die has a dot, so no build takes these."""
    stem = os.fsencode(path.stem)[:230].decode(errors="ignore")  # most disks allow 255 bytes
    names = (path.with_stem(f"{stem}.kept-{copy}" if copy > 1 else f"{stem}.kept") for copy in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _put_back(earlier: Path, path: Path) -> None:
    """Rename the earlier file to `path`, or copy it there if it cannot be renamed."""
    try:
        earlier.replace(path)
    except OSError:  # whatever stopped one rename may stop them all
        path.write_bytes(earlier.read_bytes())
        _discard([earlier])


def _discard(paths: Iterable[Path]) -> None:
    """Delete those of the files that can be deleted."""
    for path in paths:
        with suppress(OSError):
            path.unlink()
