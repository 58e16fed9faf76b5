"""Fair physical dice. The names in `__all__` are the public API; all else is private."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from fab._base.errors import InputError as InputError
    from fab._base.errors import Problem as Problem
    from fab._base.findings import Finding as Finding
    from fab._build.results import Build as Build
    from fab._build.results import BuiltDie as BuiltDie
    from fab._build.results import Compensation as Compensation
    from fab._build.results import Hollow as Hollow
    from fab._build.results import Imbalance as Imbalance
    from fab._build.results import Machining as Machining
    from fab._build.results import Mould as Mould
    from fab._build.results import Outcome as Outcome
    from fab._commands.build import build as build
    from fab._commands.catalogue import FontEntry as FontEntry
    from fab._commands.catalogue import ProportionEntry as ProportionEntry
    from fab._commands.catalogue import ShapeEntry as ShapeEntry
    from fab._commands.catalogue import SymbolEntry as SymbolEntry
    from fab._commands.catalogue import list_fonts as list_fonts
    from fab._commands.catalogue import list_shapes as list_shapes
    from fab._commands.catalogue import list_symbols as list_symbols
    from fab._commands.check import Check as Check
    from fab._commands.check import CheckedDie as CheckedDie
    from fab._commands.check import check as check
    from fab._commands.init import init_job as init_job
    from fab._commands.layouts import LayoutPreset as LayoutPreset
    from fab._commands.layouts import LayoutSolution as LayoutSolution
    from fab._commands.layouts import PlacedValue as PlacedValue
    from fab._commands.layouts import ScoredLayout as ScoredLayout
    from fab._commands.layouts import list_layouts as list_layouts
    from fab._commands.layouts import show_layouts as show_layouts
    from fab._commands.layouts import solve_layout as solve_layout
    from fab._commands.measure import measure as measure
    from fab._commands.preview import Preview as Preview
    from fab._commands.preview import PreviewedDie as PreviewedDie
    from fab._commands.preview import preview as preview
    from fab._commands.rolls import rolls as rolls
    from fab._commands.sicherman import SichermanDice as SichermanDice
    from fab._commands.sicherman import SumOdds as SumOdds
    from fab._commands.sicherman import sicherman as sicherman
    from fab._commands.simulate import Rest as Rest
    from fab._commands.simulate import Simulation as Simulation
    from fab._commands.simulate import ThrownValue as ThrownValue
    from fab._commands.simulate import simulate as simulate
    from fab._job.keywords import BuildOptions as BuildOptions
    from fab._mass.bias.estimate import Bias as Bias
    from fab._mass.bias.estimate import Limits as Limits
    from fab._mass.bias.estimate import ValueOdds as ValueOdds
    from fab._mass.bias.flaws import Flaw as Flaw
    from fab._mass.properties import Mass as Mass
    from fab._measure.callipers.results import Across as Across
    from fab._measure.callipers.results import MeasuredDie as MeasuredDie
    from fab._measure.callipers.results import Sanding as Sanding
    from fab._measure.rolls.results import RolledValue as RolledValue
    from fab._measure.rolls.results import Rolls as Rolls
    from fab._measure.rolls.skipped import PassedOver as PassedOver
    from fab._numbering.scores import FamilyScore as FamilyScore
    from fab._numbering.scores import Scores as Scores
    from fab._numbering.spread import Spread as Spread

# Each name loads on first use, so that a command pays only for the libraries it needs.
_NAMES = {
    "_base.errors": "InputError Problem",
    "_base.findings": "Finding",
    "_build.results": "Build BuiltDie Compensation Hollow Imbalance Machining Mould Outcome",
    "_commands.build": "build",
    "_commands.catalogue": (
        "FontEntry ProportionEntry ShapeEntry SymbolEntry list_fonts list_shapes list_symbols"
    ),
    "_commands.check": "Check CheckedDie check",
    "_commands.init": "init_job",
    "_commands.layouts": (
        "LayoutPreset LayoutSolution PlacedValue ScoredLayout list_layouts show_layouts solve_layout"
    ),
    "_commands.measure": "measure",
    "_commands.preview": "Preview PreviewedDie preview",
    "_commands.rolls": "rolls",
    "_commands.sicherman": "SichermanDice SumOdds sicherman",
    "_commands.simulate": "Rest Simulation ThrownValue simulate",
    "_job.keywords": "BuildOptions",
    "_mass.bias.estimate": "Bias Limits ValueOdds",
    "_mass.bias.flaws": "Flaw",
    "_mass.properties": "Mass",
    "_measure.callipers.results": "Across MeasuredDie Sanding",
    "_measure.rolls.skipped": "PassedOver",
    "_measure.rolls.results": "RolledValue Rolls",
    "_numbering.scores": "FamilyScore Scores",
    "_numbering.spread": "Spread",
}
_HOMES = {name: home for home, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'fab' has no attribute {name!r}")
        return getattr(import_module(f"fab.{_HOMES[name]}"), name)

    def __dir__():
        return __all__
