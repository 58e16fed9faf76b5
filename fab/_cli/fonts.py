"""`dicefab fonts`."""

import argparse

from fab._cli.terminal import add_json_flag, print_json, print_table
from fab._commands.catalogue import list_fonts

EXAMPLES = ("dicefab fonts", "dicefab fonts blackletter")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "word", nargs="?", default="", metavar="WORD", help="list only names or looks that hold this"
    )
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    fonts = list_fonts(args.word)
    if args.json:
        print_json({"fonts": fonts})
    else:
        rows = ((font.name, f"bundled: {font.look}" if font.bundled else str(font.file)) for font in fonts)
        print_table(("name", "file"), rows)
    return 0
