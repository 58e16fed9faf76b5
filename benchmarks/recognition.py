"""Whether `check` finds random dice of every shape and finish in our own files.

python benchmarks/recognition.py [FIRST_SEED [DICE [FORMATS]]], such as 0 200 stl,3mf,step
"""

import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/support"))

from random_dice import fault_in, random_sample


def main(first="0", dice="200", formats="stl,3mf,step"):
    if "step" in formats:  # the CAD kernel would print its statistics for every file
        from OCP.Message import Message, Message_PrinterOStream

        Message.DefaultMessenger_s().RemovePrinters(Message_PrinterOStream.get_type_descriptor_s())
    tried, faults = Counter(), Counter()
    with suppress(KeyboardInterrupt):  # the totals so far are still given
        for seed in range(int(first), int(first) + int(dice)):
            options, sample = random_sample(seed, formats.split(","))
            for name, content in sample.files.items():
                with tempfile.TemporaryDirectory() as folder:
                    path = Path(folder, f"die.{name}")
                    path.write_bytes(content)
                    if fault := fault_in(sample, path):
                        faults[name] += 1
                        print(seed, name, options, fault, flush=True)
                    tried[name] += 1
    for name, count in tried.items():
        print(f"{name}: {count - faults[name]} of {count} dice found as they were built")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
