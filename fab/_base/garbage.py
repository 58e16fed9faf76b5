"""Tunes the garbage collector, in processes that are our own."""

import gc


def sweep_seldom() -> None:
    """Imports make many objects that all live on. At the usual threshold, sweeping takes 4 % of a build."""
    gc.set_threshold(100_000)
