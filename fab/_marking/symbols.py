"""The bundled symbols by name: solid icons, and emoji in outline."""

import unicodedata
from functools import cache

from fab._base.errors import InputError, suggest
from fab._base.resources import bundled
from fab._marking.fonts.files import Font, FontSource, open_font
from fab._marking.fonts.names import symbol_font
from fab._outline.drawing import Drawing, filled

# The icons that games use most. Those that the font calls otherwise have its name after the colon.
_FOR_GAMES = """
sword shield heart skull star lightning:lightning-bolt fire water leaf crown coin:star-circle
gem:diamond-stone key potion:bottle-tonic footprints:shoe-print eye paw axe bow:bow-arrow
arrow:arrow-projectile wand:magic-staff crossed-swords:sword-cross burst:octagram target:bullseye bomb
sun:white-balance-sunny moon:moon-waning-crescent snowflake hourglass:timer-sand chest:treasure-chest hammer
gear:cog brain book:book-open-variant scroll:script castle
half-shield:shield-half-full broken-heart:heart-broken half-heart:heart-half-full crossbones:skull-crossbones
bolt:lightning-bolt flame:fire drop:water battle-axe:axe-battle spear mace dagger:knife-military knife
pickaxe shovel anvil wrench sparkle:star-four-points sparkles:creation tree:pine-tree forest wheat:barley
bricks:wall cube mountain:image-filter-hdr gold sack money:cash diamond lock door house:home tower:chess-rook
knight:chess-knight pawn:chess-pawn king:chess-king queen:chess-queen bishop:chess-bishop flag tent campfire
wizard-hat flask poison:bottle-tonic-skull crystal-ball bone hand:hand-back-right muscle:arm-flex ghost spider
bat snake alien robot sheep cow pig horse dog rabbit fish bird owl turtle bee duck elephant apple:food-apple
carrot meat:food-drumstick bread:bread-slice cheese egg mushroom flower clover sprout mug:glass-mug cloud
wind:weather-windy tornado:weather-tornado waves globe:earth rocket plane:airplane boat:sail-boat car train
anchor compass clock bell music-note crosshairs plus:plus-thick minus:window-minimize cross:close-thick
tick:check-bold question-mark:help exclamation-mark:exclamation-thick arrow-up:arrow-up-bold
arrow-down:arrow-down-bold arrow-left:arrow-left-bold arrow-right:arrow-right-bold reroll:refresh
circle:checkbox-blank-circle square triangle hexagon pentagon spade:cards-spade club:cards-club cards
person:account people:account-group trophy medal feather radioactive pill grave:grave-stone coffin candle
torch unicorn:unicorn-variant ring
"""
GAME_ICONS = {pair[0]: pair[-1] for pair in (entry.split(":") for entry in _FOR_GAMES.split())}


@cache
def icon_names() -> dict[str, str]:
    """Return the font's name for each solid icon, by ours. The game icons come first."""
    shaper = _icon_font().shaper
    glyphs = (shaper.glyph_to_string(shaper.get_nominal_glyph(code)) for code in shaper.face.unicodes)
    others = sorted(name for name in glyphs if "outline" not in name and name not in GAME_ICONS)
    return GAME_ICONS | {name: name for name in others}


@cache
def emoji_names() -> dict[str, str]:
    """Return each bundled emoji's Unicode name in small letters, by character."""
    characters = map(chr, sorted(symbol_font().shaper.face.unicodes))
    names = {each: unicodedata.name(each, "") for each in characters if unicodedata.category(each) == "So"}
    return {each: name.lower() for each, name in names.items() if not name.startswith(("REGIONAL", "EMOJI"))}


def is_symbol_name(name: str) -> bool:
    """Return whether an icon or an emoji has this name, in small letters and with hyphens between words."""
    return _is_icon(name) or name in _emoji_by_name()


def check_symbol_name(name: str) -> None:
    """Refuse a name that no symbol has, and name the nearest."""
    if not (is_symbol_name(name) or name in emoji_names()):
        advice = suggest(name, [*_emoji_by_name(), *icon_names()])
        raise InputError(f"no symbol is called '{name}'. {advice} See <<command symbols>>.")


@cache
def symbol_drawing(name: str) -> Drawing:
    """Return the symbol of this name, centred, with its longer side one unit long. An icon comes before an
    emoji of the same name.
    """
    if _is_icon(name):
        font = _icon_font()
        glyph = font.shaper.get_glyph_from_name(GAME_ICONS.get(name, name))
    else:
        font = symbol_font()
        glyph = font.shaper.get_nominal_glyph(ord(_emoji_by_name().get(name, name)))
    return filled(font.contours(glyph)).in_unit_square()


def _is_icon(name: str) -> bool:
    """Return whether a solid icon has this name. A game icon is found without listing the whole font."""
    return name in GAME_ICONS or name in icon_names()


@cache
def _icon_font() -> Font:
    return open_font(FontSource(bundled("fonts") / "materialdesignicons-webfont.ttf"))


@cache
def _emoji_by_name() -> dict[str, str]:
    return {name.replace(" ", "-"): character for character, name in emoji_names().items()}
