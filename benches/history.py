#!/usr/bin/env python3
"""Times a page of history over HTTP, with 1,000 and with 100,000 turns stored. It needs the models, and no home.

benches/history.py [BINARY]
"""

import os
import sys
from pathlib import Path

run = str(Path(__file__).resolve().parents[1] / "tools/run")
os.execv(run, [run, "benches.history", *sys.argv[1:]])
