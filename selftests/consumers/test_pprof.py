# SPDX-License-Identifier: GPL-2.0
"""go tool pprof, with no binaries to look at."""
import glob
import re

from kprof import (PROFILES, allocations, count_name, expect, expect_functions, expect_totals, export,
                   report, run)


def top(path, *options):
    """The whole, and the label, self and total of each row."""
    text = run("go", "tool", "pprof", "-top", "-nodefraction=0", *options, path, quiet=True)
    rows = re.findall(r"^ *(\d+)\w* +\S+% +\S+% +(\d+)\w* +\S+%  (.*)$", text, re.M)
    return (int(re.search(r"% of (\d+)\w* total", text)[1]),
            [(label, int(own), int(total)) for own, total, label in rows])


def test_prints_the_flat_report():
    for profile in PROFILES:
        flat, path = report(profile), export(profile, "pprof")
        whole, rows = top(path, "-unit=ns")
        expect(flat["domains"]["kernel"]["ns"], whole)
        expect_functions(flat, "self_ns", [(label, own) for label, own, _ in rows], 1)
        expect_totals(profile, flat, [(label, total) for label, _, total in rows])
        _, rows = top(path, f"-sample_index={count_name(flat)}")
        expect_functions(flat, count_name(flat), [(label, own) for label, own, _ in rows])


def test_selects_by_label():
    flat = report("exact")
    tags = run("go", "tool", "pprof", "-tags", export("exact", "pprof"))
    assert f"100%): {flat['host']}\n" in tags and f"100%): {flat['kernel_release']}\n" in tags, tags
    _, rows = top(export("known", "pprof"), "-unit=ns", "-tagfocus=task=backup")
    expect([("copy [ext4]", 200000, 200000), ("main", 0, 200000)], rows)


def test_prints_bytes_and_blocks():
    path = export("alloc", "pprof")
    for event in "tot-bytes-allocd", "end-bytes-live":
        for key, options in ("self", [event, "-unit=B"]), ("blocks", [f"{event}_blocks"]):
            _, rows = top(path, "-sample_index", *options)
            expect_functions(allocations(event), key, [(label, own) for label, own, _ in rows])


def test_an_interval_has_its_time_and_host():
    text = run("go", "tool", "pprof", "-raw", *glob.glob("series/*"), quiet=True)
    assert re.search(r"^Time: 2\d{3}-.*\nDuration: \d", text, re.M), text[:999]
    assert f"host:[{report('exact')['host']}]" in text, text[:999]
