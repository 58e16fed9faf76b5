"""dicefab from Python: a sweep into a table and a plot, and a die that is drilled in cadquery and checked.

    python examples/sweep.py

It needs matplotlib and the `step` extra, and writes only sweep.png. All odds are simulated.
"""

import cadquery as cq
import matplotlib.pyplot as plt

import fab

DEPTHS = (0.4, 0.8, 1.2)
FONTS = [fab.list_fonts(name)[0] for name in ("Barlow", "Cinzel", "Lobster")]

print("How far the numerals of an unbalanced d6 put its worst value off")
print(f"{'depth, mm':16}" + "".join(f"{depth:8}" for depth in DEPTHS))
for font in FONTS:
    dice = [fab.preview("d6", font=font, depth=depth, compensate="none").dice[0] for depth in DEPTHS]
    percents = [100 * die.bias.worst_value_relative[1] for die in dice]
    print(f"{font.name:16}" + "".join(f"{percent:6.2f} %" for percent in percents))
    plt.plot(DEPTHS, percents, marker="o", label=font.name)
plt.xlabel("Depth of the numerals, mm")
plt.ylabel("Worst value is off by, %")
plt.legend()
plt.savefig("sweep.png")

(die,) = fab.preview("d6").dice
drill = cq.Workplane("XY").center(5, 5).workplane(offset=2).circle(1.5).extrude(10)
(drilled,) = fab.check(die.to_cadquery().cut(drill), job=die).dice
print(f"\nAs designed, its centre of gravity is {die.mass.centroid_shift_um:.0f} um out: {die.bias.verdict}")
print(f"Drilled, it is {drilled.mass.centroid_shift_um:.0f} um out: {drilled.bias.verdict}")
for finding in drilled.findings:
    print(f"  {finding.message}")
