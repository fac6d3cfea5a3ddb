"""Timing side by side, and the table that it prints."""

import os
import time
from collections.abc import Callable
from pathlib import Path


def best_times(*contenders: Callable[[], object], rounds: int) -> list[float]:
    """Each contender's best time. They take turns, so that a noisy spell hits all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            start = time.perf_counter()
            contender()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def peer_path(variable: str) -> Path | None:
    """The built peer that an environment variable names, or None after reporting a skip."""
    if not os.environ.get(variable):
        print(f"skipped: set {variable} to compare with that peer")
        return None
    return Path(os.environ[variable])


def row(work: str, unit: str, amount: float, ours: float, other: str = "", theirs: float = 0) -> None:
    comparison = f"{other:<18} {amount / theirs:9.2f}   {theirs / ours:5.2f}x" if theirs else ""
    print(f"{work:<52} {amount / ours:9.2f} {unit:<8} {comparison}", flush=True)
