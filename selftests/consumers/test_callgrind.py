# SPDX-License-Identifier: GPL-2.0
"""Valgrind's callgrind_annotate."""
import re

from kprof import PROFILES, count_name, expect, expect_functions, expect_totals, export, report, run


def annotate(path, *options):
    return run("callgrind_annotate", "--threshold=100", "--show-percs=no", *options, path, quiet=True)


def figures(path, *options):
    """The whole, and each function's label and figure."""
    text = annotate(path, *options)
    rows = re.findall(r"^ *([\d,]+) +\?\?\?:(.*) \[.*\]$", text, re.M)
    return (int(re.search(r"([\d,]+) +PROGRAM TOTALS\n", text)[1].replace(",", "")),
            [(label, int(figure.replace(",", ""))) for figure, label in rows])


def test_prints_the_flat_report():
    for profile in PROFILES:
        flat, path = report(profile), export(profile, "callgrind")
        time = "--show=time" if flat["engine"] == "exact" else "--show=timer"
        whole, rows = figures(path, time)
        expect(flat["domains"]["kernel"]["ns"], whole)
        expect_functions(flat, "self_ns", rows, 1)
        expect_totals(profile, flat, figures(path, time, "--inclusive=yes")[1])
        expect_functions(flat, count_name(flat), figures(path, f"--show={count_name(flat)}")[1])


def test_callers_have_their_calls():
    text = re.sub(" +", " ", annotate(export("known", "callgrind"), "--show=time", "--tree=caller"))
    assert ("400,000 < ???:read (80x) [kernel]\n200,000 < ???:main (20x) [kernel]\n"
            "600,000 * ???:copy [ext4] [ext4]\n") in text, text
