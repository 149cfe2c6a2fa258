"""Runs one peer for `neboa bench`, on the files beside this script.

Usage: peers.py SCRIPT.FUNCTION REPEATS. Its rates, and the answer that must equal ours, go to
answer.json.
"""

import importlib
import json
import sys

from timing import FOLDER

if __name__ == "__main__":
    script, function = sys.argv[1].split(".")
    reply = getattr(importlib.import_module(script), function)(int(sys.argv[2]))
    (FOLDER / "answer.json").write_text(json.dumps(reply))
