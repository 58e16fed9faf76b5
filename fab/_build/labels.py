"""Works out what each outcome shows: its text, picture, pips or Braille."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from pathlib import Path
from statistics import median_high

import numpy as np

from fab._base.errors import InputError, about
from fab._base.findings import Finding
from fab._base.remedies import Offer, RemediableError
from fab._base.units import face_key, parse_fraction, value_text
from fab._build.shown_labels import REROLL_LABEL, usual_labels
from fab._build.type_findings import type_findings
from fab._die.inscriptions import Inscription
from fab._job.die_job import DieJob
from fab._job.label_kinds import NUMBER, Label, Part, Symbol
from fab._job.options import Settings
from fab._marking.arranging import Piece, arranged
from fab._marking.fonts.names import BUNDLED, find_font
from fab._marking.lookalikes import misread_labels
from fab._marking.motif import (
    BRAILLE_REROLL,
    MARKS,
    MOST_PIPS,
    Motif,
    art_with_text,
    braille,
    braille_labels,
    pips,
    reroll_symbol,
)
from fab._marking.pictures import read_picture
from fab._marking.symbols import symbol_drawing
from fab._marking.text import MissingCharacterError, Typeface, is_symbol, set_text
from fab._numbering.die_kind import DieKind
from fab._outline.drawing import Drawing
from fab._shapes.shape import Shape

_USUAL_HEIGHT = 4  # mm; a mark stands off by enough for bolder strokes on numerals this high
_SHARE_ALONE, _SHARE_TOGETHER = 0.8, 1.06  # of the size that suits a picture: for one symbol, and for several


def inscriptions(
    job: DieJob, placed: Sequence[Fraction | None], labels: Sequence[Label]
) -> tuple[list[Inscription], list[Finding]]:
    """Return each outcome's label drawn, and any findings. `placed` and `labels` have what each shows."""
    shape = job.kind.shape
    faces = [job.faces[value] for value in placed]
    # Where a label goes `across` a shared face, its outcome keeps its usual numerals on the other faces.
    covered = {site.face for site in shape.sites if site.sector and faces[site.face].across}
    usual = usual_labels(job.settings, job.kind, placed) if covered else []
    texts = [(usual[index] if index in covered else label).text for index, label in enumerate(labels)]
    styles = [job.plain_face if index in covered else face for index, face in enumerate(faces)]
    motifs = _Motifs(job, texts, styles)
    found = []
    for index, (value, face) in enumerate(zip(placed, faces, strict=True)):
        with about(f"face {face_key(value)}", face=face_key(value)):
            _check_face(job, face, labels[index])
            inscription = motifs.inscription(value, labels[index], face, index)
            if index in covered:
                _check_across(shape, index, covered, face)
                numerals = motifs.inscription(value, usual[index], job.plain_face, index)
                inscription = replace(numerals, depth=face.depth, whole_face=inscription)
            found.append(inscription)
    return found, [*motifs.notes, *type_findings(motifs.typeset, job.settings)]


class _Motifs:
    """Draws a die's labels, and gathers what was `typeset` and any `notes` on its pictures.

    `texts` are those of all the outcomes, since a label's mark and its Braille depend on the others. `styles`
    are the settings that each is drawn with.
    """

    def __init__(self, job: DieJob, texts: list[str], styles: list[Settings]) -> None:
        self._job, self._texts, self._cells = job, texts, braille_labels(texts)
        self._styles = styles
        self._font, self._picture = cache(find_font), cache(read_picture)
        with about(option="fallback_font"):
            self._fallback = self._font(job.settings.fallback_font) if job.settings.fallback_font else None
        self._usual = self._typeface(job.settings)  # a wrong font is no one face's fault
        self.typeset: dict[tuple[str, Typeface], None] = {}
        self.notes: dict[Finding, None] = {}

    def inscription(self, value: Fraction | None, label: Label, face: Settings, outcome: int) -> Inscription:
        """Return one outcome's label, drawn and with the adjustments that its `face` settings give."""
        motif = self._motif_without_font(value, label, outcome)
        other_typeface = usual_motif = None
        weight = face.weight if motif is None or label is REROLL_LABEL else 0.0
        if motif is None:
            typeface = self._typeface(face)
            motif = self._drawn_motif(label, face, typeface)
            self.typeset[label.text, typeface] = None
            if typeface != self._usual:
                other_typeface = typeface
                with suppress(InputError):  # the die's font may lack its characters
                    usual_motif = self._drawn_motif(label, face, self._usual)
        return Inscription(
            value,
            str(label),
            motif,
            face.depth,
            face.ink,
            face.scale,
            math.radians(face.turn),
            face.offset,
            weight,
            other_typeface,
            usual_motif,
        )

    def _motif_without_font(self, value: Fraction | None, label: Label, outcome: int) -> Motif | None:
        """Return the label as Braille, pips or the re-roll symbol; None if it needs a font or a picture."""
        settings = self._job.settings
        if label.art or label.parts:
            return None
        if settings.braille:
            cells = self._cells[outcome] if label.text == self._texts[outcome] else label.text
            return braille(BRAILLE_REROLL if label is REROLL_LABEL else cells)
        if label is REROLL_LABEL:
            return Motif("word", reroll_symbol().centred())
        if settings.pips and NUMBER.fullmatch(label.text):
            return pips(_pip_count(label.text, value, self._job.kind))
        return None

    def _drawn_motif(self, label: Label, face: Settings, typeface: Typeface) -> Motif:
        """Return the label's text and any picture as a motif, with a 6/9 mark where one is due."""
        if label.parts:
            pieces = [self._piece(part, face, typeface) for part in label.parts]
            ink = arranged(
                tuple(piece for piece in pieces if piece.drawing), _face_turns(self._job.kind.shape)
            )
        else:
            ink = self._piece(label.text, face, typeface).drawing
        if label.art:
            art = self._art(label.art, face)
            return Motif("art", (art_with_text(art, ink) if ink else art).centred())
        if label.parts:
            return Motif("art", ink, share=_SHARE_TOGETHER if label.parts[1:] else _SHARE_ALONE)
        height = ink.height
        if ink and ("mark" in face.given or label.text in self._misread):
            ink += MARKS[face.mark](ink, 2 * max(face.weight, 0) / _USUAL_HEIGHT)
        if NUMBER.fullmatch(label.text):
            if not label.text.isascii():  # the Arabic zero is a dot, and no smaller a numeral for that
                height = max(height, self._usual_height)
            return Motif("numeral", ink.centred(), height=height)
        return Motif("art" if is_symbol(label.text, typeface) else "word", ink.centred())

    def _piece(self, part: Part, face: Settings, typeface: Typeface) -> Piece:
        """Return one part of a label, drawn."""
        if isinstance(part, Symbol):
            return Piece(symbol_drawing(part.name), is_text=False)
        if isinstance(part, Path):
            return Piece(self._art(part, face).in_unit_square(), is_text=False)
        with about(option="font"):
            try:
                return Piece(set_text(part, typeface), is_text=True)
            except MissingCharacterError as error:
                raise RemediableError(error.cause, [], _fonts_that_set(part), option="font") from None

    def _art(self, path: Path, face: Settings) -> Drawing:
        """Return the picture in a file, and keep any notes on it."""
        with about(option="art" if face.art else "art_above" if face.art_above else "label"):
            art, notes = self._picture(path, face.invert)
        self.notes |= dict.fromkeys(notes)
        return art

    @cached_property
    def _drawn_texts(self) -> list[tuple[str, Typeface]]:
        """Each text that can be set, with its typeface. The rest are refused when their faces are made."""
        found = []
        for text, style in zip(self._texts, self._styles, strict=True):
            with suppress(InputError):
                if set_text(text, typeface := self._typeface(style)):
                    found.append((text, typeface))
        return found

    @cached_property
    def _misread(self) -> set[str]:
        """The texts that could be taken for another of the die's labels, when seen turned."""
        return {text for text, _ in misread_labels(self._drawn_texts, _face_turns(self._job.kind.shape))}

    @cached_property
    def _usual_height(self) -> float:
        """The median height of the die's numerals, at scale 1."""
        heights = [set_text(*drawn).height for drawn in self._drawn_texts if NUMBER.fullmatch(drawn[0])]
        return median_high(heights or [0.0])

    def _typeface(self, settings: Settings) -> Typeface:
        """Return the font, with its fallback, spacing and features, that these settings name."""
        with about(option="font"):
            font = self._font(settings.font, settings.font_axes)
        return _checked_typeface(
            Typeface(font, self._fallback, settings.spacing, settings.font_features, settings.figures)
        )


def _fonts_that_set(text: str) -> Iterator[Offer]:
    """Yield the first bundled font that has all of this text, if any does, and then advice to find one."""
    for name in (font.name for font in BUNDLED):
        with suppress(InputError):
            set_text(text, Typeface(find_font(name)))
            yield Offer(f"use <<font {name}>>, or name another font that has one", {"font": name})
            break
    yield Offer("name a font that has one with <<font>> or <<fallback_font>>")


@lru_cache(maxsize=16)
def _checked_typeface(typeface: Typeface) -> Typeface:
    """Return a checked typeface, and the same object each time, so that its digits are measured once."""
    typeface.check()
    return typeface


def _face_turns(shape: Shape) -> int:
    """Return the number of positions in which a labelled face looks the same: a square's 4, or a kite's 1."""
    corners = shape.solid.vertices[list(shape.solid.faces[shape.sites[0].face])]
    sides = np.linalg.norm(corners - np.roll(corners, 1, axis=0), axis=1)
    radii = np.linalg.norm(corners - corners.mean(axis=0), axis=1)
    is_regular = np.allclose(sides, sides[0], rtol=0.02) and np.allclose(radii, radii[0], rtol=0.02)
    return len(corners) if is_regular and not shape.sites[0].sector else 1


def _check_face(job: DieJob, face: Settings, label: Label) -> None:
    """Refuse the settings of one face that cannot go together."""
    if face.art and face.art_above:
        raise InputError(
            "a face takes one picture. Keep <<art>> for the picture alone, or <<art_above>> for one above "
            "the numeral.",
            option="art_above",
        )
    if face.invert and not label.pictures:
        raise InputError(
            "<<invert>> needs a picture. Give the face <<art>>, or leave it out.", option="invert"
        )
    if "depth" in face.given and job.settings.raised:
        raise InputError(
            "raised labels keep one height, since the die rests on them. Leave out its depth.",
            option="depth",
            remedies=[{"face": {face_key(value): {"depth": None} for value in job.entries_by_face}}],
        )


def _check_across(shape: Shape, index: int, covered: set[int], face: Settings) -> None:
    """Refuse `across` on a face that has nothing to show, or where it would hide a value's last numeral."""
    if not {"art", "art_above", "label"} & face.given:
        raise InputError(
            "<<across>> needs something to put there. Give the face a <<label>> or <<art>>.", option="across"
        )
    left = Counter(site.outcome for site in shape.sites if site.face not in covered)
    if any(site.face == index and not left[site.outcome] for site in shape.sites):
        raise InputError(
            "with <<across>> on this face, one value has no numeral left to be read by. Cover fewer faces.",
            option="across",
        )


def _pip_count(label: str, value: Fraction | None, kind: DieKind) -> int:
    """Return how many pips stand for a label, or refuse a number that pips cannot show."""
    is_usual = dict(zip(kind.labels, kind.values, strict=True)).get(label) == value
    count = value if is_usual and value is not None else parse_fraction(label)
    if count not in range(MOST_PIPS + 1):
        raise InputError(
            f"pips can show the whole numbers from 0 to {MOST_PIPS}, not {value_text(count)}. "
            "Leave out <<pips>>, or choose other <<values>>.",
            option="pips",
            remedies=[{"pips": None}],
        )
    return int(count)
