"""The RBM, kernel estimate and Gaussian mixture of scikit-learn."""

import warnings
from functools import partial

import numpy as np
import sklearn
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KernelDensity
from sklearn.neural_network import BernoulliRBM

from timing import Reply, best_rates, load, model, rates

VERSION = f"scikit-learn {sklearn.__version__}"
EM_ITERATIONS = 10


def rbm(repeats: int) -> Reply:
    saved, settings = model()
    train = load("train")
    machine = BernoulliRBM(int(settings["hidden"]), batch_size=int(settings["batch"]), n_iter=1)
    training = rates(len(train), partial(machine.fit, train), repeats)
    machine.components_, machine.intercept_hidden_ = saved["W"].T, saved["c"]
    answer = machine.transform(train[:100]).ravel().tolist()
    return {"version": VERSION, "answer": answer, "rates": {"training": training}}


def kde(repeats: int) -> Reply:
    train, scored = load("train"), load("scored")
    # An exact sum prunes nothing, so one large leaf may beat the usual tree.
    trees = [
        KernelDensity(bandwidth=load("bandwidth")[0], leaf_size=leaf).fit(train)
        for leaf in (40, len(train))
    ]
    variants = [partial(tree.score_samples, scored) for tree in trees]
    return {
        "version": VERSION,
        "answer": variants[-1]().tolist(),
        "rates": {"scoring": best_rates(len(scored), variants, repeats)},
    }


def gmm(repeats: int) -> Reply:
    saved, _ = model()
    train = load("train")
    mixture = GaussianMixture(len(saved["weights"]), tol=0, max_iter=1, warm_start=True)
    warnings.simplefilter("ignore", ConvergenceWarning)
    mixture.fit(train).set_params(max_iter=EM_ITERATIONS)
    # Each call ends with one more E-step, which is counted as a whole iteration.
    training = rates(len(train) * (EM_ITERATIONS + 1), partial(mixture.fit, train), repeats)
    mixture.weights_, mixture.means_ = saved["weights"], saved["means"]
    lower = np.linalg.cholesky(saved["covariances"])
    mixture.precisions_cholesky_ = np.linalg.inv(lower).transpose(0, 2, 1)
    answer = mixture.score_samples(train[:1000]).tolist()
    return {"version": VERSION, "answer": answer, "rates": {"EM": training}}
