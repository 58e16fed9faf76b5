"""What the owner of a file can do about a bias, whoever drew the die."""

from fab._base.findings import Finding
from fab._mass.bias.estimate import Bias, bias_findings, is_shown_biased, worst_range
from fab._mass.bias.hull_fit import UNLIKE_EDGES
from fab._measure.models.bodies import Solid


def stray_finding(wording: str, bias: Bias) -> Finding:
    if bias.stray_rests[1] <= bias.limits.warn:
        return Finding("stray-rests", "info", wording)
    remedy = "Roll again when it does, or sharpen the edges and points that it stops on."
    return Finding("stray-rests", "warning", f"{wording} {remedy}")


def verdict_findings(solid: Solid, bias: Bias, of_axes: float = 0.0, misfit: str = "") -> list[Finding]:
    """`of_axes` is the worst face's error from unequal axes alone, and `misfit` is that of `HullFit`."""
    if misfit == UNLIKE_EDGES and not bias.settled:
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
    elif misfit:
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
