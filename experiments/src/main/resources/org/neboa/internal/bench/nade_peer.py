"""NADE in PyTorch, as a loop over positions, which is the fastest form we have found."""

from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from timing import Reply, best_rates, load, model, rates

BATCHES = 100, 250, 1000
TRAINING_ROWS = 2000


class Nade:
    def __init__(self) -> None:
        torch.set_flush_denormal(True)
        saved, self.settings = model()
        self.order = saved["order"]
        self.parameters = {
            name: torch.tensor(saved[name], requires_grad=True)
            for name in "WVbc"
            if name in saved
        }
        self.W, self.b, self.c = (self.parameters[name] for name in "Wbc")
        self.V = self.parameters.get("V", self.W)
        self.activate = getattr(torch, self.settings["activation"])

    def read(self, name: str) -> Tensor:
        return torch.tensor(load(name)[:, self.order], dtype=self.W.dtype)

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


def training(repeats: int, **other_rates: list[float]) -> Reply:
    nade = Nade()
    train = nade.read("train")[:TRAINING_ROWS]
    optimiser = torch.optim.AdamW(nade.parameters.values(), fused=True)
    return {
        "version": f"PyTorch {torch.__version__}",
        "answer": nade.score(nade.read("scored"), 100).tolist(),
        "rates": {
            "training": rates(len(train), partial(nade.train, train, optimiser), repeats),
            **other_rates,
        },
    }


def everything(repeats: int) -> Reply:
    nade = Nade()
    scored = nade.read("scored")
    rows = len(scored)
    return training(
        repeats,
        scoring=best_rates(rows, [partial(nade.score, scored, n) for n in BATCHES], repeats),
        sampling=best_rates(rows, [partial(nade.sample, rows, n) for n in BATCHES], repeats),
    )
