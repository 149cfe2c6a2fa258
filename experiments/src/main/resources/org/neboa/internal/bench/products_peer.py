"""Large matrix products in PyTorch."""

import torch

from timing import Reply, load, rates


def run(repeats: int) -> Reply:
    a = torch.tensor(load("matrix"))
    b = a.clone()
    return {
        "version": f"PyTorch {torch.__version__}",
        "answer": (a @ b @ a @ b)[0].tolist(),
        "rates": {"float32": rates(6 * len(a) ** 3 / 1e9, lambda: a @ b @ a @ b, repeats)},
    }
