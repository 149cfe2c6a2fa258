"""RNADE in PyTorch, with every position at once."""

import math
from functools import partial

import torch
from torch import Tensor

from timing import Reply, load, model, rates


class Rnade:
    def __init__(self) -> None:
        saved, self.settings = model()
        self.centre, self.scale = saved["centre"], saved["scale"]
        columns = len(self.scale)

        def by_column(name: str) -> Tensor:
            rows = torch.tensor(saved[name]).reshape(len(saved["b"]) // columns, columns, -1)
            return rows.transpose(0, 1).contiguous()

        arrays = [torch.tensor(saved[name]) for name in ("W", "c", "rho")]
        self.parameters = [a.requires_grad_() for a in arrays + [by_column("V"), by_column("b")]]
        self.W, self.c, self.rho, self.V, self.b = self.parameters
        self.earlier = torch.ones(columns, columns).tril(-1)[:, None, :]

    def read(self, name: str) -> Tensor:
        return torch.tensor((load(name) - self.centre) / self.scale).float()

    def log_density(self, z: Tensor) -> Tensor:
        # A masked product is faster than a running sum at this width.
        a = torch.addmm(self.c, (z * self.earlier).flatten(0, 1), self.W)
        h = (a.view(z.shape[1], len(z), -1) * self.rho[:, None, None]).relu_()
        logits, means, raw = torch.baddbmm(self.b, self.V, h.transpose(1, 2)).chunk(3, 1)
        scales = raw.exp() + float(self.settings["min-scale"])
        normals = -0.5 * ((z.T[:, None, :] - means) / scales).square() - scales.log()
        joint = logits.log_softmax(1) + normals
        return joint.logsumexp(1).sum(0) - z.shape[1] * math.log(2 * math.pi) / 2

    def train(self, rows: Tensor, optimiser: torch.optim.Optimizer) -> None:
        for batch in rows.split(int(self.settings["batch"])):
            optimiser.zero_grad()
            (-self.log_density(batch).mean()).backward()
            optimiser.step()


def run(repeats: int) -> Reply:
    torch.set_flush_denormal(True)
    network = Rnade()
    train = network.read("train")
    optimiser = torch.optim.AdamW(network.parameters, fused=True)
    log_volume = sum(map(math.log, network.scale))
    return {
        "version": f"PyTorch {torch.__version__}",
        "answer": (network.log_density(network.read("scored")) - log_volume).tolist(),
        "rates": {
            "training": rates(len(train), partial(network.train, train, optimiser), repeats),
        },
    }
