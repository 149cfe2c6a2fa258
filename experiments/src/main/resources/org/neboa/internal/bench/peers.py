"""Runs one peer for `neboa bench`, on the files beside this script.

Usage: peers.py WORK REPEATS. Its rates, and the answer that must equal ours, go to answer.json.
"""

import importlib
import json
import sys

from timing import FOLDER

PEERS = {
    "nade": ("nade_peer", "everything"),
    "nade-training": ("nade_peer", "training"),
    "deep-nade": ("deep_nade_peer", "run"),
    "rnade": ("rnade_peer", "run"),
    "pixel-cnn": ("pixel_peers", "pixel_cnn"),
    "transformer": ("pixel_peers", "transformer"),
    "rbm": ("scikit_peers", "rbm"),
    "kde": ("scikit_peers", "kde"),
    "gmm": ("scikit_peers", "gmm"),
    "networks": ("agrum_peer", "run"),
    "products": ("products_peer", "run"),
    "table": ("table_peer", "run"),
    "csv": ("pandas_peer", "run"),
    "parquet": ("pyarrow_peer", "run"),
}

if __name__ == "__main__":
    module, function = PEERS[sys.argv[1]]
    reply = getattr(importlib.import_module(module), function)(int(sys.argv[2]))
    (FOLDER / "answer.json").write_text(json.dumps(reply))
