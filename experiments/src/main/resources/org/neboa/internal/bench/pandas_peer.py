"""Reading a CSV file with pandas, with its dates parsed as neboa parses them."""

from functools import partial

import pandas

from timing import FOLDER, Reply, rates


def run(repeats: int) -> Reply:
    read = partial(pandas.read_csv, FOLDER / "rows.csv", parse_dates=["day"])
    rows = read()
    return {
        "version": f"pandas {pandas.__version__}",
        "answer": rows.mean(numeric_only=True).tolist(),
        "rates": {"reading": rates(len(rows), read, repeats)},
    }
