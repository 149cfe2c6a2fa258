"""Reading a Parquet file with pyarrow."""

from functools import partial

import pyarrow
import pyarrow.compute
import pyarrow.parquet

from timing import FOLDER, Reply, rates


def run(repeats: int) -> Reply:
    read = partial(pyarrow.parquet.read_table, FOLDER / "rows.parquet")
    rows = read()
    return {
        "version": f"pyarrow {pyarrow.__version__}",
        "answer": [pyarrow.compute.mean(column).as_py() for column in rows.columns[:5]],
        "rates": {"reading": rates(len(rows), read, repeats)},
    }
