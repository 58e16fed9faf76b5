"""The solids on a 3MF's build plate, in millimetres. Nothing outside the archive is ever opened."""

import io
import posixpath
import zipfile
import zlib
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn
from urllib.parse import unquote
from xml.parsers import expat

import numpy as np

from fab._base.arrays import Floats, Mesh
from fab._base.errors import InputError
from fab._base.findings import Finding
from fab._measure.models.limits import MAX_SHELLS, MAX_UNPACKED_BYTES, check_triangle_count
from fab._measure.models.polygons import polygon_mesh
from fab._measure.models.threemf_roles import CURA_ROLES, TYPE_ROLES, SlicerSettings, Volume, printed_meshes

_MILLIMETRES = {"micron": 1e-3, "millimeter": 1, "centimeter": 10, "inch": 25.4, "foot": 304.8, "meter": 1e3}
_DEEPEST = 100


class _Use(NamedTuple):
    part: str
    object_id: str
    transform: Floats  # 4 x 4, for row vectors
    role: str = ""


@dataclass
class _Object:
    numbers: "array[float]" = field(default_factory=lambda: array("d"))
    corners: "array[int]" = field(default_factory=lambda: array("q"))
    uses: list[_Use] = field(default_factory=list)
    kind: str = ""  # its role by the 3MF standard
    role: str = ""  # and by Cura's settings


def read_3mf(data: bytes) -> tuple[list[Mesh], list[Finding]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return printed_meshes(_Package(archive).items())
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
        self._models: dict[str, tuple[dict[str, _Object], list[_Use], float]] = {}
        self._stored = self._stored_uses = 0

    def items(self) -> list[list[Volume]]:
        """The volumes of each thing on the plate."""
        settings = SlicerSettings()
        for name in self._entries:
            if name.endswith(("slic3r_pe_model.config", "model_settings.config")):
                self._parse(name, settings.read_tag)
        root = self._root()
        _, items, scale = self._model(root)
        placed: list[tuple[int, _Object, _Use]] = []
        waiting, uses, size = list(enumerate(items))[::-1], 0, 0
        while waiting:
            item, use = waiting.pop()
            target = self._model(use.part)[0][use.object_id]
            uses += 1 + len(target.uses)
            size += max(len(target.corners), len(target.numbers) // 3)
            _check_use_count(uses)
            check_triangle_count(size // 3)
            placed.append((item, target, use))
            for index, inner in reversed(list(enumerate(target.uses))):
                own = settings.part_role(use.object_id, index, inner.object_id) if use.part == root else ""
                role = use.role or target.role or own
                waiting.append((item, inner._replace(transform=inner.transform @ use.transform, role=role)))
        volumes: list[list[Volume]] = [[] for _ in items]
        for item, target, use in placed:
            if target.corners:
                mesh = _placed_mesh(target, use.transform * scale)
                pieces = settings.volumes(use.object_id, mesh) if use.part == root else [Volume(mesh, "")]
                role = use.role or target.role or target.kind
                volumes[item] += [Volume(piece.mesh, piece.role or role) for piece in pieces]
                _check_use_count(uses := uses + len(pieces) - 1)
        return volumes

    def _root(self) -> str:
        targets = []

        def start(tag: str, attributes: dict[str, str]) -> None:
            if attributes.get("Type", "").endswith("/3dmodel"):
                targets.append(_part_name(attributes["Target"]))

        if "_rels/.rels" in self._entries:
            self._parse("_rels/.rels", start)
        return targets[0] if targets else "3d/3dmodel.model"

    def _model(self, part: str) -> tuple[dict[str, _Object], list[_Use], float]:
        """A model part's objects, its build items and its unit."""
        if part in self._models:
            return self._models[part]
        objects: dict[str, _Object] = {}
        items: list[_Use] = []
        current, scale, setting = _Object(), 1.0, ""

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal current, scale, setting
            tag = tag.rpartition(":")[2]
            setting = attributes.get("name", "") if tag == "metadata" else ""
            if tag == "vertex":
                current.numbers.extend(
                    (float(attributes["x"]), float(attributes["y"]), float(attributes["z"]))
                )
            elif tag == "triangle":
                current.corners.extend((int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])))
            elif tag == "object":
                current = objects[attributes["id"]] = _Object(
                    kind=TYPE_ROLES.get(attributes.get("type", ""), "")
                )
            elif tag in ("component", "item"):
                self._stored_uses += 1
                _check_use_count(self._stored_uses)
                (items if tag == "item" else current.uses).append(_use(part, attributes))
            elif tag == "model":
                scale = _MILLIMETRES[attributes.get("unit", "millimeter")]
            self._stored += 1
            check_triangle_count(self._stored // 2)

        def text(content: str) -> None:
            if setting in CURA_ROLES and content.strip().lower() in ("true", "1"):
                current.role = CURA_ROLES[setting]

        self._parse(part, start, text)
        self._models[part] = objects, items, scale
        return self._models[part]

    def _parse(
        self,
        part: str,
        start: Callable[[str, dict[str, str]], None],
        text: Callable[[str], None] | None = None,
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

        parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = _refuse_doctype  # the only place where entities can be declared
        parser.StartElementHandler, parser.EndElementHandler = enter, leave
        parser.buffer_text, parser.CharacterDataHandler = True, text
        with self._archive.open(self._entries[part]) as stream:
            while block := stream.read(1 << 24):
                parser.Parse(block, False)
        parser.Parse(b"", True)


def _placed_mesh(target: _Object, transform: Floats) -> Mesh:
    vertices, triangles = polygon_mesh(
        np.array(target.numbers).reshape(-1, 3), target.corners, np.full(len(target.corners) // 3, 3)
    )
    hand = -1 if np.linalg.det(transform[:3, :3]) < 0 else 1
    return Mesh(vertices @ transform[:3, :3] + transform[3, :3], triangles[:, ::hand])


def _refuse_doctype(*declaration: object) -> NoReturn:
    raise InputError("it has a DOCTYPE with entities, which 3MF forbids. Export it again.")


def _check_use_count(count: int) -> None:
    if count > MAX_SHELLS:
        raise InputError(
            f"it has more than the limit of {MAX_SHELLS:,} parts, or a part that contains itself. "
            "Export fewer dice to a file."
        )


def _part_name(name: str) -> str:
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()


def _use(part: str, attributes: dict[str, str]) -> _Use:
    transform = np.eye(4)
    if "transform" in attributes:
        transform[:, :3] = np.array(attributes["transform"].split(maxsplit=12), dtype=float).reshape(4, 3)
    elsewhere = (_part_name(value) for name, value in attributes.items() if name.endswith(":path"))
    return _Use(next(elsewhere, part), attributes["objectid"], transform)
