"""All marginals under evidence, by pyAgrum's junction trees."""

import json
import os
from functools import partial
from typing import Any

import pyagrum

from timing import FOLDER, Reply, best_rates


def marginals(method: Any, network: Any, question: dict[str, Any], threads: int) -> list[Any]:
    inference = method(network)
    inference.setNumberOfThreads(threads)
    inference.setEvidence(question["evidence"])
    inference.makeInference()
    return [inference.posterior(variable) for variable in question["variables"]]


def run(repeats: int) -> Reply:
    answer: list[float] = []
    timed = {}
    for name, question in json.loads((FOLDER / "questions.json").read_bytes()).items():
        network = pyagrum.loadBN(question["file"])
        variants = [
            partial(marginals, method, network, question, threads)
            for method in (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference)
            for threads in {1, int(os.environ["OMP_NUM_THREADS"])}
        ]
        answer += [p for marginal in variants[0]() for p in marginal.tolist()]
        timed[name] = best_rates(1, variants, repeats)
    return {"version": f"pyAgrum {pyagrum.__version__}", "answer": answer, "rates": timed}
