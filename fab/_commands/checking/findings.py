"""What `check` says of a die's scale and its bias, with what the file's owner can do, whoever drew it."""

from fab._base.findings import Finding
from fab._base.units import in_figures
from fab._mass.bias.estimate import Bias, bias_findings, is_shown_biased, worst_range
from fab._mass.bias.hull_fit import UNLIKE_EDGES
from fab._measure.models.bodies import Solid
from fab._measure.models.open_model import UNITS, LoadedModel

_USUAL_SIZES = (4.0, 200.0)  # mm
_UNIT_WORDS = {"mm": "millimetres", "in": "inches", "cm": "centimetres", "m": "metres"}


def unit_findings(size: float, model: LoadedModel) -> list[Finding]:
    """Warn of a `size` in mm that is odd for a die, and name the units that would make it a usual one."""
    least, most = _USUAL_SIZES
    if least <= size <= most:
        return []
    sizes = {unit: size / model.scale * UNITS[unit] for unit in _UNIT_WORDS}
    guesses = [
        f"{word} (<<units {unit}>> makes it {in_figures(sizes[unit])} mm)"
        for unit, word in _UNIT_WORDS.items()
        if least <= sizes[unit] <= most
    ]
    advice = "Check the scale it was exported at."
    if guesses and model.unit_known:
        advice += " It may be in inches."
    elif guesses:
        advice = f"It looks like {' or '.join(guesses)}."
    shown = in_figures(size)
    if least <= float(f"{size:.3g}") <= most:
        shown = f"just {'under' if size < least else 'over'} {shown}"
    message = f"it is {shown} mm across, an odd size for a die. {advice} The verdict holds at any scale."
    return [Finding("units", "warning", message)]


def stray_finding(wording: str, bias: Bias) -> Finding:
    """Report rests that show no face; as a warning with advice, if they pass the limit to warn."""
    if bias.stray_rests[1] <= bias.limits.warn:
        return Finding("stray-rests", "info", wording)
    remedy = "Roll again when it does, or sharpen the edges and points that it stops on."
    return Finding("stray-rests", "warning", f"{wording} {remedy}")


def verdict_findings(solid: Solid, bias: Bias, of_axes: float = 0.0, mismatch: str = "") -> list[Finding]:
    """Report a bias, with the remedy for its likeliest cause.

    `of_axes` is the worst face's error from unequal axes alone, and `mismatch` is that of `HullFit`.
    """
    if mismatch == UNLIKE_EDGES and not bias.settled:
        message = "If its edges are rounded in coarse facets, export it with finer curves and check it again."
        return [Finding("cannot-tell", "info", message)]
    if not is_shown_biased(bias):
        return []
    worst = bias.worst_value_relative[1]
    if not bias.unstable_faces and bias.shape_relative[1] > (worst / 2 if worst > bias.limits.warn else 0):
        message = (
            "No symmetry is known to make it fair, so its odds depend on the table. The worst face's chance "
            f"is off by {worst_range(bias)}, from the best table to the worst (simulated). Where fairness "
            "matters, use a die whose faces are all alike."
        )
        return [Finding(f"bias-{bias.verdict}", "error" if bias.verdict == "fail" else "warning", message)]
    if of_axes > worst / 2:
        remedy = "Make its axes equal: scale the model alike in X, Y and Z, and set opposite faces parallel."
    elif mismatch:
        remedy = (
            "Make it land alike on every face: sink any raised marks or put a rim round them, and finish "
            "all its edges alike."
        )
    elif solid.voids and solid.inlays:
        remedy = "Centre the void or the insert inside it, or fill that space with the body's own material."
    elif solid.voids:
        remedy = "Fill the void inside it, or centre it."
    else:
        remedy = "Even out its weight: make any marks or holes shallower, or fill them with paint or resin."
    return bias_findings(bias, remedy=remedy)
