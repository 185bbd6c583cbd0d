# SPDX-License-Identifier: GPL-2.0
"""Runs kprofctl, and compares what a consumer printed with its flat report."""
import collections
import json
import re
import subprocess

AWKWARD = ["awkward-exact", "awkward-sampled"]
PROFILES = ["exact", "sampled", "noisy-exact", "noisy-sampled"] + AWKWARD


def run(*command, quiet=False):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert not done.returncode and not (quiet and done.stderr), f"{command}: {done.stderr}"
    return done.stdout


def export(profile, to, *options):
    path = f"{profile}.{ {'flame': 'html'}.get(to, to)}"
    run("kprofctl", "export", f"{profile}.data", "--to", to, "-o", path, *options)
    return path


def report(profile, *options):
    return json.loads(run("kprofctl", "report", "--json", f"{profile}.data", *options))


def allocations(event):
    """The flat report of one figure of the allocation profile."""
    flat = report("alloc")
    for row in flat["functions"]:
        row.update(row["events"][event])
    return flat


def count_name(flat):
    return "calls" if flat["engine"] == "exact" else "samples"


def expect(truth, value, tolerance=0, what=""):
    close = truth == value or (tolerance and abs(truth - value) <= tolerance)
    assert close, f"{what}: {value!r} is not {truth!r}"


def label_of(row):
    name = re.sub("^ | $", r"\\x20", row["name"]) or "[nameless]"
    return name if row["image"] in ("kernel", "unknown") else f"{name} [{row['image']}]"


def expect_functions(flat, key, printed, tolerance=0):
    """Compares one figure of every function. printed has pairs of a label and a figure."""
    truth, seen = collections.Counter(), collections.Counter()
    namesakes = collections.Counter(map(label_of, flat["functions"]))
    for row in flat["functions"]:
        truth[label_of(row)] += row[key]
    for label, figure in printed:
        seen[re.sub("@[0-9a-f]{3}$", "", label)] += figure
    assert sum(truth.values()) > 0
    for label in truth | seen:
        # The flat report has no row for a root that has nothing of its own.
        if label in truth or not (key == "total_ns" and label.startswith("[")):
            expect(truth[label], seen[label], tolerance * namesakes[label], f"{key} of {label!r}")


def expect_totals(profile, flat, printed):
    """Paths below zero count in the report's totals, and in no export's."""
    noise = flat["domains"]["kernel"]["ns"] / 500 if profile.endswith("exact") else 0
    expect_functions(flat, "total_ns", printed, noise)
