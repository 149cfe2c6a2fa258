"""The two-layer orderless NADE in PyTorch."""

from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from timing import Reply, best_rates, load, model, rates


class DeepNade:
    def __init__(self) -> None:
        saved, self.settings = model()
        names = "On", "Off", "c1", "W2", "c2", "V", "b"
        self.parameters = [torch.tensor(saved[name], requires_grad=True) for name in names]
        self.On, self.Off, self.c1, self.W2, self.c2, self.V, self.b = self.parameters
        self.order = load("order").tolist()

    def train(self, rows: Tensor, optimiser: torch.optim.Optimizer) -> None:
        for v in rows.split(int(self.settings["batch"])):
            u = torch.rand_like(v)
            m = (u < u.gather(1, torch.randint(v.shape[1], (len(v), 1)))).to(v.dtype)
            on = v * m
            a = torch.addmm(torch.addmm(self.c1, on, self.On), m - on, self.Off)
            h = torch.addmm(self.c2, a.relu_(), self.W2).relu_()
            logits = torch.addmm(self.b, h, self.V.T)
            hidden = 1 - m
            weight = hidden * (v.shape[1] / hidden.sum(1, keepdim=True))
            optimiser.zero_grad()
            (cross_entropy(logits, v, weight, reduction="sum") / len(v)).backward()
            optimiser.step()

    def score(self, rows: Tensor, batch: int) -> Tensor:
        with torch.inference_mode():
            return torch.cat([self.log_density(v) for v in rows.split(batch)])

    def log_density(self, v: Tensor) -> Tensor:
        """The first layer is a running sum, and a position computes only its own output."""
        a = self.c1.repeat(len(v), 1)
        products = torch.empty(v.shape[1], len(v))
        inputs = torch.stack([v.T, 1 - v.T], 2)
        weights = torch.stack([self.On, self.Off], 1)
        for i in self.order:
            torch.mv(torch.addmm(self.c2, a.relu(), self.W2).relu_(), self.V[i], out=products[i])
            a.addmm_(inputs[i], weights[i])
        return -cross_entropy(products.T + self.b, v, reduction="none").sum(1)


def run(repeats: int) -> Reply:
    torch.set_flush_denormal(True)
    network = DeepNade()
    train, scored = (torch.tensor(load(name)).float() for name in ("train", "scored"))
    optimiser = torch.optim.AdamW(network.parameters, fused=True)
    variants = [partial(network.score, scored, batch) for batch in (256, 1024)]
    return {
        "version": f"PyTorch {torch.__version__}",
        "answer": network.score(scored, 256).tolist(),
        "rates": {
            "scoring": best_rates(len(scored), variants, repeats),
            "training": rates(len(train), partial(network.train, train, optimiser), repeats),
        },
    }
