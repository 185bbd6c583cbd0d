# SPDX-License-Identifier: GPL-2.0
"""flamegraph.pl, as Devel::NYTProf ships it."""
import re
from xml.etree import ElementTree

from kprof import AWKWARD, PROFILES, expect, export, report, run


def boxes(profile):
    """The name and weight of each box."""
    script = run("perl", "-e", 'print +(grep -e, map "$_/Devel/NYTProf/flamegraph.pl", @INC)[0]')
    svg = run("perl", script, "--minwidth=0", export(profile, "folded"), quiet=True)
    titles = [re.fullmatch(r"(.*) \(([\d,]+) samples, [\d.]+%\)", title.text)
              for title in ElementTree.fromstring(svg).iterfind(".//{*}title")]
    return [(title[1], int(title[2].replace(",", ""))) for title in titles]


def test_draws_the_whole():
    for profile in PROFILES:
        expect(report(profile)["domains"]["kernel"]["ns"], dict(boxes(profile))["all"])


def test_no_name_adds_a_box_or_a_weight():
    for profile in AWKWARD:
        flat = report(profile)
        weights = [row["self_ns"] for row in flat["functions"] if row["name"] != "entry"]
        # A task, "entry" and the function.
        expect(sorted(3 * weights + [sum(weights)]), sorted(weight for _, weight in boxes(profile)))
