"""The timing and the input files that all the peers share."""

import json
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np

FOLDER = Path(__file__).parent
MIN_SECONDS = 0.5

Reply = dict[str, object]


def load(name: str) -> Any:
    return np.load(FOLDER / f"{name}.npy")


def model() -> tuple[Any, dict[str, str]]:
    """Our model's arrays and settings."""
    saved = np.load(FOLDER / "model.neboa")
    return saved, json.loads(saved["model.json"])["settings"]


def rates(
    amount: float,
    work: Callable[[], object],
    repeats: int,
    clock: Callable[[], float] = time.perf_counter,
) -> list[float]:
    """The amount done in a second, in each run after the first. Short work is repeated."""
    runs = []
    for _ in range(repeats + 1):
        start, calls = clock(), 0
        while calls == 0 or clock() - start < MIN_SECONDS:
            work()
            calls += 1
        runs.append(amount * calls / (clock() - start))
    return runs[1:]


def best_rates(amount: int, variants: Iterable[Callable[[], object]], repeats: int) -> list[float]:
    """The rates of the fastest variant, which is chosen by one run of each."""
    def seconds(variant: Callable[[], object]) -> float:
        start = time.perf_counter()
        variant()
        return time.perf_counter() - start

    return rates(amount, min(variants, key=seconds), repeats)
