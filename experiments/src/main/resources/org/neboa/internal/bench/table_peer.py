"""The network of the family `table` in PyTorch, for some labels followed by some reals."""

import math
from functools import partial

import torch
from torch import Tensor
from torch.nn.functional import dropout, layer_norm, linear, logsigmoid, silu

from timing import Reply, best_rates, load, model, rates

RAMPS = 8
NUMBER_INPUTS = 3 + RAMPS
LEAST_SCALE = 0.003


class Table:
    def __init__(self) -> None:
        saved, self.settings = model()
        names = [name for name in saved if name.startswith(("first", "block", "norm", "last"))]
        self.p = {name: torch.tensor(saved[name]).float().requires_grad_() for name in names}
        self.hidden, self.K = int(self.settings["hidden"]), int(self.settings["components"])
        self.labels = load("labels").tolist()
        self.T, self.F = sum(self.labels), len(self.p["first_W"])
        self.M = (self.F - self.T) // NUMBER_INPUTS
        self.V = len(self.labels) + self.M
        sizes = torch.tensor(self.labels + [NUMBER_INPUTS] * self.M)
        self.positions = torch.tensor(saved["order"][1:]).argsort()
        self.owns = torch.eye(self.V).repeat_interleave(sizes, 1)
        self.owns_tokens = self.owns[: len(self.labels), : self.T].T.contiguous()

    def norm(self, name: str, x: Tensor) -> Tensor:
        return layer_norm(x, [self.hidden], self.p[name + "_gain"], self.p[name + "_bias"])

    def blocks(self, x: Tensor, rate: float) -> Tensor:
        p = self.p
        for name in (f"block{i}_" for i in range(int(self.settings["layers"]))):
            h = torch.addmm(p[name + "in_b"], self.norm(name + "norm", x), p[name + "in_W"])
            h = dropout(silu(h), rate, rate > 0)
            x = x + torch.addmm(p[name + "out_b"], h, p[name + "out_W"])
        return dropout(self.norm("norm", x), rate, rate > 0)

    def observed_and_weights(self, uniforms: Tensor) -> tuple[Tensor, Tensor]:
        V = self.V
        place, sort, few, u, pivot = uniforms.split([1, 1, V, V, V], 1)
        position = self.positions
        prefix = place * V > position + 1
        is_next = (place * V > position) & ~prefix
        subset = u.gather(1, pivot.argmax(1, keepdim=True)) > u
        observed = torch.where(sort < 0.4, prefix, torch.where(sort > 0.6, few > 0.2, subset))
        hidden = (~observed).float()
        ratio = V / hidden.sum(1, keepdim=True).clamp(min=1)
        on_next = (sort < 0.4) * 0.3
        weights = hidden * torch.where(sort > 0.6, 5, (2.5 * ratio).sqrt()) * (1 - on_next)
        return observed.float(), weights + is_next * on_next * V

    def loss(self, rows: Tensor, uniforms: Tensor, rate: float) -> Tensor:
        p, T, M = self.p, self.T, self.M
        inputs, _, low, high, log_width, _ = rows.split([self.F, self.V, M, M, M, M], 1)
        observed, weights = self.observed_and_weights(uniforms)
        sums = torch.addmm(p["first_b"], inputs * (observed @ self.owns), p["first_W"])
        a, shifts = sums.split([self.hidden, M], 1)
        outputs = linear(self.blocks(a, rate), p["last_W"], p["last_b"])
        tokens, _, mixtures = outputs.split([T, M, 3 * self.K * M], 1)
        tokens = tokens.clamp(-30, 30)
        labels = (tokens * inputs[:, :T]) @ self.owns_tokens
        labels = labels - (tokens.exp() @ self.owns_tokens).log()
        # With the rows last, the short axes of the mixtures do not limit the vectors.
        logits, means, raw = mixtures.T.reshape(3, self.K, M, -1).contiguous().unbind()
        means, scales = means + shifts.T, raw.clamp(-30, 2).exp() + LEAST_SCALE
        gaps = (-torch.expm1(-log_width.T.exp() / scales)).log()
        masses = gaps + logsigmoid((high.T - means) / scales) + logsigmoid((means - low.T) / scales)
        numbers = (logits.log_softmax(0) + masses).logsumexp(0).T
        return -(torch.cat([labels, numbers], 1) * weights).sum(1)

    def train(self, rows: Tensor, optimiser: torch.optim.Optimizer) -> None:
        for batch in rows.split(int(self.settings["batch"])):
            uniforms = torch.rand(len(batch), 2 + 3 * self.V)
            optimiser.zero_grad()
            self.loss(batch, uniforms, float(self.settings["dropout"])).mean().backward()
            optimiser.step()

    def sample(self, count: int, batch: int) -> None:
        with torch.inference_mode():
            for first in range(0, count, batch):
                self.draw(min(batch, count - first))

    def draw(self, count: int) -> list[Tensor]:
        """A real is left as its normal score, where neboa also maps it back to its column."""
        W, V, b = self.p["first_W"], self.p["last_W"], self.p["last_b"]
        sums, first, cells = self.p["first_b"].repeat(count, 1), 0, []
        for size in self.labels:
            own = slice(first, first + size)
            cells.append(pick(linear(self.blocks(sums[:, : self.hidden], 0), V[own], b[own])))
            sums += W[own].index_select(0, cells[-1][:, 0])
            first += size
        ramps = torch.arange(RAMPS)
        for m, weights in enumerate(W[first:].split(NUMBER_INPUTS)):
            own = slice(self.T + self.M + m, None, self.M)
            outputs = linear(self.blocks(sums[:, : self.hidden], 0), V[own], b[own])
            logits, means, raw = outputs.chunk(3, 1)
            k = pick(logits)
            scale = raw.gather(1, k).clamp(max=2).exp() + LEAST_SCALE
            noise = torch.rand(count, 1).logit(1e-7)
            z = means.gather(1, k) + sums[:, self.hidden + m, None] + scale * noise
            quantile = (1 + torch.erf(z / math.sqrt(2))) / 2
            steps = (RAMPS * quantile - ramps).clamp(0, 1) - (RAMPS - ramps - 0.5) / RAMPS
            sums.addmm_(torch.cat([torch.ones_like(z), z, z.clamp(-5, 5), steps], 1), weights)
            cells.append(z)
        return cells


def pick(logits: Tensor) -> Tensor:
    totals = logits.softmax(1).cumsum(1)
    return (totals[:, :-1] < torch.rand(len(logits), 1)).sum(1, keepdim=True)


def run(repeats: int) -> Reply:
    torch.set_flush_denormal(True)
    network = Table()
    train, uniforms = (torch.tensor(load(name)).float() for name in ("train", "uniforms"))
    optimiser = torch.optim.AdamW(network.p.values(), fused=True)
    variants = [partial(network.sample, len(train), batch) for batch in (512, 2048, 8192)]
    return {
        "version": f"PyTorch {torch.__version__}",
        "answer": network.loss(train[: len(uniforms)], uniforms, 0).tolist(),
        "rates": {
            "sampling": best_rates(len(train), variants, repeats),
            "training": rates(len(train), partial(network.train, train, optimiser), repeats),
        },
    }
