"""NADE in PyTorch, as the fastest loop we know: the peer that `neboa bench` times.

Usage: nade_peer.py FOLDER REPEATS. The folder holds model.neboa, train.csv and
scored.csv; the rates and log-densities go to answer.json beside them.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits


class Nade:
    def __init__(self, file: Path) -> None:
        saved = np.load(file)
        self.settings = json.loads(saved["model.json"])["settings"]
        self.order = saved["order"]
        self.parameters = {
            name: torch.tensor(saved[name], requires_grad=True)
            for name in "WVbc"
            if name in saved
        }
        self.W, self.b, self.c = (self.parameters[name] for name in "Wbc")
        self.V = self.parameters.get("V", self.W)
        self.activate = getattr(torch, self.settings["activation"])

    def read(self, file: Path) -> Tensor:
        rows = np.loadtxt(file, delimiter=",", skiprows=1, ndmin=2, encoding="utf-8")
        return torch.tensor(rows[:, self.order], dtype=self.W.dtype)

    def log_density(self, v: Tensor) -> Tensor:
        # Indexing W[i] in place of unbind would build a whole gradient per position.
        inputs = v.T.contiguous()
        a = self.c.expand(len(v), -1)
        products = []
        for v_i, W_i, V_i in zip(inputs.unbind(), self.W.unbind(), self.V.unbind()):
            products.append(self.activate(a) @ V_i)
            a = torch.addr(a, v_i, W_i)
        logits = torch.stack(products, 1) + self.b
        return -binary_cross_entropy_with_logits(logits, v, reduction="none").sum(1)

    def train(self, rows: Tensor, optimiser: torch.optim.Optimizer) -> None:
        for batch in rows.split(int(self.settings["batch"])):
            optimiser.zero_grad()
            (-self.log_density(batch).mean()).backward()
            optimiser.step()

    def score(self, rows: Tensor, batch: int) -> Tensor:
        with torch.inference_mode():
            return torch.cat([self.log_density(v) for v in rows.split(batch)])

    def sample(self, count: int, batch: int) -> Tensor:
        with torch.inference_mode():
            uniforms = torch.rand(len(self.b), count, dtype=self.W.dtype)
            return torch.cat([self.draw(u) for u in uniforms.split(batch, 1)])

    def draw(self, uniforms: Tensor) -> Tensor:
        a = self.c.repeat(uniforms.shape[1], 1)
        bits = []
        for u_i, W_i, V_i, b_i in zip(uniforms, self.W, self.V, self.b):
            p = torch.addmv(b_i, self.activate(a), V_i).sigmoid_()
            bits.append(p.gt_(u_i))
            a.addr_(bits[-1], W_i)
        return torch.stack(bits, 1)


def rates(rows: int, work: Callable[[], object], repeats: int) -> list[float]:
    """Rows per second of each run after the first."""
    ends = []
    for _ in range(repeats + 1):
        work()
        ends.append(time.perf_counter())
    return [rows / (end - start) for start, end in zip(ends, ends[1:])]


def best_rates(rows: int, work: Callable[[int], object], repeats: int) -> list[float]:
    """The rates at whichever batch size suits the peer best."""
    trials = [rates(rows, partial(work, batch), repeats) for batch in (100, 250, 1000)]
    return max(trials, key=sum)


def main(folder: Path, repeats: int) -> None:
    torch.set_flush_denormal(True)
    nade = Nade(folder / "model.neboa")
    train, scored = nade.read(folder / "train.csv"), nade.read(folder / "scored.csv")
    optimiser = torch.optim.AdamW(nade.parameters.values(), fused=True)
    answer = {
        "version": f"PyTorch {torch.__version__}",
        "log_densities": nade.score(scored, 100).tolist(),
        "rates": {
            "scoring": best_rates(len(scored), partial(nade.score, scored), repeats),
            "sampling": best_rates(len(scored), partial(nade.sample, len(scored)), repeats),
            "training": rates(len(train), partial(nade.train, train, optimiser), repeats),
        },
    }
    (folder / "answer.json").write_text(json.dumps(answer))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
