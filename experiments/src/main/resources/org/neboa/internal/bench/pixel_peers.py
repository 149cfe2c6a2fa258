"""A gated PixelCNN and a transformer in PyTorch, timed by the processor's clock."""

import time
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from timing import Reply, load, model, rates

Weights = dict[str, Tensor]
Settings = dict[str, str]
HEADS = 4


def masked(p: Weights, name: str, x: Tensor) -> Tensor:
    """The window has no lines below its centre, so few of the products are with zeros."""
    taps = p[f"{name}_W"]
    side = round((2 * len(taps)) ** 0.5)
    lines = side // 2 + 1
    window = functional.pad(taps, (0, 0, 0, 0, 0, lines * side - len(taps)))
    weights = window.unflatten(0, (lines, side)).permute(3, 2, 0, 1)
    weights = weights.contiguous(memory_format=torch.channels_last)
    above = functional.pad(x, (0, 0, 0, 0, side // 2, 0)).permute(0, 3, 1, 2)
    y = functional.conv2d(above, weights, p[f"{name}_b"], padding=(0, side // 2))
    return y.permute(0, 2, 3, 1)


def pointwise(p: Weights, name: str, x: Tensor) -> Tensor:
    return functional.linear(x, p[f"{name}_W"][0, 0].T, p[f"{name}_b"])


def pixel_cnn_logits(p: Weights, settings: Settings, v: Tensor) -> Tensor:
    h = masked(p, "first", v.view(len(v), -1, int(settings["width"]), 1))
    h = h + p["E"].view(h.shape[1:])
    for layer in range(int(settings["layers"])):
        h = h + pointwise(p, f"mix{layer}", functional.glu(masked(p, f"gate{layer}", h)))
    return pointwise(p, "output", h.relu()).flatten(1) + p["b"]


def transformer_logits(p: Weights, _: Settings, v: Tensor) -> Tensor:
    def norm(name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], p[f"{name}_gain"], p[f"{name}_bias"])

    h = pointwise(p, "input", functional.pad(v, (1, -1))[..., None]) + p["E"]
    for layer in range(2):
        x = norm(f"before{layer}", h)
        query, key, value = (
            pointwise(p, f"attention{layer}_{part}", x).unflatten(2, (HEADS, -1)).transpose(1, 2)
            for part in ("query", "key", "value")
        )
        y = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
        h = h + pointwise(p, f"attention{layer}_out", y.transpose(1, 2).flatten(2))
        hidden = pointwise(p, f"up{layer}", norm(f"between{layer}", h)).relu()
        h = h + pointwise(p, f"down{layer}", hidden)
    return pointwise(p, "output", h).flatten(1)


def run(logits: Callable[[Weights, Settings, Tensor], Tensor], repeats: int) -> Reply:
    torch.set_flush_denormal(True)
    saved, settings = model()
    names = set(saved.files) - {"model.json", "order"}
    p = {name: torch.tensor(saved[name]).requires_grad_() for name in names}
    optimiser = torch.optim.AdamW(p.values(), fused=True)

    def log_density(v: Tensor) -> Tensor:
        each = functional.binary_cross_entropy_with_logits(
            logits(p, settings, v), v, reduction="none"
        )
        return -each.sum(1)

    rows = torch.tensor(load("train")).float()

    def train() -> None:
        for batch in rows.split(int(settings["batch"])):
            optimiser.zero_grad()
            (-log_density(batch).mean()).backward()
            optimiser.step()

    return {
        "version": f"PyTorch {torch.__version__}",
        "answer": log_density(torch.tensor(load("scored")).float()).tolist(),
        "rates": {"training": rates(len(rows), train, repeats, time.process_time)},
    }


def pixel_cnn(repeats: int) -> Reply:
    return run(pixel_cnn_logits, repeats)


def transformer(repeats: int) -> Reply:
    return run(transformer_logits, repeats)
