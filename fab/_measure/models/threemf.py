"""The solids on a 3MF's build plate, in millimetres. Nothing outside the archive is ever opened."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, NoReturn
from urllib.parse import unquote
from xml.parsers import expat

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.limits import (
    MAX_UNPACKED_BYTES,
    check_coordinates,
    check_part_count,
    check_triangle_count,
)
from fab._measure.models.parts import Part, printable_names
from fab._measure.models.polygons import polygon_mesh
from fab._measure.models.threemf_document import Document, Resource, Use
from fab._measure.models.threemf_roles import SlicerSettings, Volume, printed_parts

_DEEPEST = 100


class _Placed(NamedTuple):
    """An object where build item number `item` puts it. `use.path` is the document that holds it."""

    item: int
    use: Use
    group: str


def read_3mf(data: bytes) -> tuple[list[Part], list[Finding]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _Package(archive).parts()
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, expat.ExpatError) as error:
        raise InputError(f"it is damaged or no 3MF ({error}). Download or export it again.") from None
    except (LookupError, ValueError, OverflowError) as error:
        raise InputError(f"part of its model is missing or malformed ({error}). Export it again.") from None


class _Package:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        # zipfile never unpacks more of a deflated entry than it declares.
        entries = archive.infolist()
        if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB. "
                "Export fewer dice to a file."
            )
        if any(entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for entry in entries):
            raise InputError("it is packed in a way that 3MF does not allow. Export it again.")
        self._archive = archive
        self._entries = {_part_name(entry.filename): entry for entry in entries}
        self._documents: dict[str, Document] = {}

    def parts(self) -> tuple[list[Part], list[Finding]]:
        settings = SlicerSettings()
        for name in self._entries:
            if name.endswith(("slic3r_pe_model.config", "model_settings.config")):
                self._parse(name, settings.read_tag)
        root = self._root()
        placed = self._placed(root, settings)
        items: list[list[Volume]] = [[] for _ in self._document(root).items]
        count, scale = len(placed), self._document(root).scale
        for item, use, group in placed:
            document = self._document(use.path or root)
            if (target := document.objects[use.object_id]).corners:
                mesh = _placed_mesh(target, use.transform * scale)
                for piece in settings.pieces(use.object_id if use.path == root else "", mesh):
                    changes = (
                        [first for first in target.paints if first <= piece.first] if piece.is_span else []
                    )
                    material = document.materials.get(target.paints[changes[-1]] if changes else target.base)
                    part = Part(piece.mesh, printable_names(group, piece.name or target.name), material)
                    items[item].append(Volume(part, piece.role or use.role or target.role or target.kind))
                    check_part_count(count := count + piece.is_span)
        used = {(use.path or root, use.object_id) for _, use, _ in placed}
        objects = {
            (path, number): each
            for path in self._documents
            for number, each in self._documents[path].objects.items()
        }
        unused = sum(bool(each.corners) for key, each in objects.items() if key not in used)
        unread = {name for key in used for name in objects[key].unread}
        parts, findings = printed_parts(items, unused)
        if any(document.scale != scale for document in self._documents.values()):
            message = "its documents state different units, and the first was used for all. Check the sizes."
            findings.append(Finding("units", "warning", message))
        return parts, [*findings, *_unread_findings(sorted(unread))]

    def _placed(self, root: str, settings: SlicerSettings) -> list[_Placed]:
        """Each build item, followed by its components and by theirs."""
        items, placed, uses, size = self._document(root).items, [], 0, 0
        waiting = [
            _Placed(item, replace(use, path=_part_name(use.path or root)), "")
            for item, use in enumerate(items)
        ]
        waiting.reverse()
        while waiting:
            item, use, group = waiting.pop()
            target = self._document(use.path or root).objects[use.object_id]
            check_part_count(uses := uses + 1 + len(target.uses))
            size += max(len(target.corners), len(target.numbers) // 3)
            check_triangle_count(size // 3)
            in_slicer = use.object_id if use.path == root else ""
            group = group or settings.object_name(in_slicer) or target.name
            placed.append(_Placed(item, use, group))
            for index, inner in reversed(list(enumerate(target.uses))):
                role = use.role or target.role or settings.part_role(in_slicer, index, inner.object_id)
                path = _part_name(inner.path) if inner.path else use.path
                waiting.append(
                    _Placed(item, Use(path, inner.object_id, inner.transform @ use.transform, role), group)
                )
        return placed

    def _root(self) -> str:
        targets = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if attributes.get("Type", "").endswith("/3dmodel"):
                targets.append(_part_name(attributes["Target"]))

        if "_rels/.rels" in self._entries:
            self._parse("_rels/.rels", start)
        return targets[0] if targets else "3d/3dmodel.model"

    def _document(self, path: str) -> Document:
        if path not in self._documents:
            document = Document()
            if self._documents:  # the limits are for all of them together
                last = list(self._documents.values())[-1]
                document.tags, document.uses = last.tags, last.uses
            self._parse(path, document.start, document.text, document.end)
            self._documents[path] = document
        return self._documents[path]

    def _parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        text: Callable[[str], None] | None = None,
        end: Callable[[str], None] = lambda tag: None,
    ) -> None:
        if part not in self._entries:
            raise InputError(f"it names a model, {part[:80]}, that is not inside it. Export it again.")
        depth = 0

        def enter(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            if depth > _DEEPEST:
                raise InputError(f"its XML is nested more than {_DEEPEST} deep. Export it again.")
            start(tag, attributes)

        def leave(tag: str) -> None:
            nonlocal depth
            depth -= 1
            end(tag)

        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse_doctype  # the only place where entities can be declared
        parser.StartElementHandler, parser.EndElementHandler = enter, leave
        parser.buffer_text, parser.CharacterDataHandler = True, text
        with self._archive.open(self._entries[part]) as stream:
            while block := stream.read(1 << 24):
                parser.Parse(block, False)
        parser.Parse(b"", True)


def _placed_mesh(target: Resource, transform: Floats) -> Mesh:
    """A mirror would turn it inside out, which the standard forbids."""
    sizes = np.full(len(target.corners) // 3, 3)
    vertices, triangles = polygon_mesh(np.array(target.numbers).reshape(-1, 3), target.corners, sizes)
    hand = -1 if np.linalg.det(transform[:3, :3]) < 0 else 1
    mesh = Mesh(vertices @ transform[:3, :3] + transform[3, :3], triangles[:, ::hand])
    check_coordinates(mesh)
    return mesh


def _unread_findings(extensions: list[str]) -> list[Finding]:
    messages = (
        f"it uses the 3MF extension '{name}', which dicefab cannot read, so the figures are of its plain "
        "meshes alone. If that adds to a die or cuts it, export the die as an STL."
        for name in printable_names(*extensions)
    )
    return [Finding("unread", "warning", message) for message in messages]


def _refuse_doctype(*declaration: object) -> NoReturn:
    raise InputError("it has a DOCTYPE with entities, which 3MF forbids. Export it again.")


def _part_name(name: str) -> str:
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()
