"""The lists that the page offers to choose from."""

from fab._job.option_spec import Scope
from fab._studio.wire.common import Message, Note, Sketch, Value, Values


class OnFace(Message):
    """What an option means for a face, where that is another thing than for its die."""

    title: str
    help: str


class Option(Message):
    """One setting. `kind` chooses its control.

    It takes one of its `choices`, or anything like its `examples`. `word` is the value that leaves it to
    dicefab, such as "auto". `lengths` has the usual length of each choice that takes one: 0 if it takes none,
    or null if none is usual. `choiceWords` names choices for a maker, and `choiceHints` explains them.
    """

    title: str
    help: str
    kind: str
    group: str
    default: Value
    default_text: str
    scopes: list[Scope]
    routes: list[str]
    is_common: bool
    is_design: bool
    choices: list[str]
    examples: list[str]
    word: str | None
    unit: str
    lengths: dict[str, float | None]
    colours: dict[str, str]
    choice_words: dict[str, str]
    choice_hints: dict[str, str]
    on_face: OnFace | None


class Route(Message):
    """One way to make the dice. `usual` has its own defaults, and `fields` its first settings."""

    title: str
    summary: str
    usual: Values
    formats: list[str]
    fields: list[str]


class Style(Message):
    """A whole look, with its `settings` as a job has them. `picture` is a data URL."""

    summary: str
    settings: Values
    picture: str


class Catalogue(Message):
    """All that the page needs to draw its forms. `terms` explains words that a maker may not know."""

    options: dict[str, Option]
    groups: list[str]
    routes: dict[str, Route]
    styles: dict[str, Style]
    examples: dict[str, str]
    terms: dict[str, str]
    max_upload: int


class Draft(Message):
    """A job with work that was never saved. `changedAt` is in seconds since 1970."""

    job: str
    title: str
    dice: list[str]
    changed_at: float


class Jobs(Message):
    """What can be opened: the job files in the folder, and the unsaved jobs other than the open one."""

    files: list[str]
    drafts: list[Draft]


class FontOffer(Message):
    """A font for numerals. Only a bundled one has a `look`."""

    name: str
    look: str


class LitFace(Message):
    """One face of a shape's picture: an SVG path within 50 of the origin, and its light from 0 to 1."""

    path: str
    light: float


class ShapeOffer(Message):
    """A kind of die on one shape. `isSimulated` marks a shape that no symmetry makes fair."""

    die: str
    shape: str
    sides: int
    title: str
    is_usual: bool
    is_simulated: bool
    sketch: list[LitFace]


class PictureSample(Message):
    """The part of a picture that would be cut, and how the picture was read."""

    sketch: Sketch
    notes: list[Note]


class SymbolOffer(Message):
    symbol: str
    name: str
    sketch: Sketch


class Symbols(Message):
    """The first symbols that match a search, and how many `more` do."""

    symbols: list[SymbolOffer]
    more: int
