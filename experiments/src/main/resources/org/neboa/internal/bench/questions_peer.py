"""Each question of a table by the model of scikit-learn that is made for it, from file to file."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas
import sklearn
from sklearn import ensemble
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from sklearn.neighbors import NearestNeighbors

from timing import FOLDER, Reply, rates

LABEL, NUMBER = 6, -1
IMPUTER_ROWS = 3000


def run(repeats: int) -> Reply:
    labels = pandas.read_csv(FOLDER / "train.csv").select_dtypes(exclude="number")
    types = dict(labels.astype("category").dtypes)

    def read(name: str) -> Any:
        table = pandas.read_csv(FOLDER / name, dtype=types, na_values="?")
        for column in types:
            table[column] = table[column].cat.codes.replace(-1, np.nan)
        return table.to_numpy(float)

    train = read("train.csv")
    centre, scale = train.mean(0), train.std(0)
    isolation = ensemble.IsolationForest().fit(train)
    neighbours = NearestNeighbors(algorithm="brute").fit((train - centre) / scale)
    classes = ensemble.HistGradientBoostingClassifier()
    classes.fit(np.delete(train, LABEL, 1), train[:, LABEL])
    boosted = [ensemble.HistGradientBoostingRegressor()]
    boosted += [ensemble.HistGradientBoostingRegressor("quantile", quantile=q) for q in (.05, .95)]
    for each in boosted:
        each.fit(train[:, :NUMBER], train[:, NUMBER])
    imputer = IterativeImputer(ensemble.ExtraTreesRegressor(30, n_jobs=-1), max_iter=2)
    imputer.fit(train[:IMPUTER_ROWS])
    questions = {
        "fill": imputer.transform,
        "label": lambda x: classes.predict_proba(np.delete(x, LABEL, 1)),
        "number": lambda x: np.column_stack([each.predict(x[:, :NUMBER]) for each in boosted]),
        "score": isolation.score_samples,
        "anomaly": lambda x: neighbours.kneighbors((x - centre) / scale)[0][:, -1],
    }

    def ask(question: Callable[[Any], Any], name: str) -> int:
        answers = pandas.DataFrame(question(read(name)))
        answers.to_csv(FOLDER / "answers.csv", index=False)
        return len(answers)

    works = {
        task: partial(ask, question, "gaps.csv" if task == "fill" else "asked.csv")
        for task, question in questions.items()
    }
    counts = {task: work() for task, work in works.items()}
    return {
        "version": f"scikit-learn {sklearn.__version__}",
        "answer": list(counts.values()),
        "rates": {task: rates(counts[task], work, repeats) for task, work in works.items()},
    }
