# SPDX-License-Identifier: GPL-2.0
"""Runs each test_CASE() of each test_FORMAT.py, or those that FORMAT[:CASE] names."""
import importlib
import pathlib
import sys
import traceback

only_format, _, only_case = sys.argv[1].partition(":")
results = []
for source in sorted(pathlib.Path(__file__).parent.glob(f"test_{only_format or '*'}.py")):
    for name, test in vars(importlib.import_module(source.stem)).items():
        if not name.startswith("test_") or only_case not in ("", name[5:]):
            continue
        try:
            test()
            results.append("ok")
        except Exception:
            print("# " + traceback.format_exc().strip().replace("\n", "\n# "))
            results.append("not ok")
        print(f"{results[-1]} {len(results)} {source.stem[5:]}:{name[5:]}", flush=True)
sys.exit(set(results) != {"ok"})
