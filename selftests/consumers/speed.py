# SPDX-License-Identifier: GPL-2.0
"""Prints what each use of a flame graph costs its browser, in CPU time of the page's thread."""
from selenium.webdriver.support.select import Select

from browser import chromium
from kprof import export, run
from test_flame import Page

RUNS = 5


def cpu_ms():
    chromium().execute_async_script("requestAnimationFrame(() => setTimeout(arguments[0]))")
    metrics = chromium().execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    return next(1000 * metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


def costs(path):
    page = Page(path)
    chromium().execute_cdp_cmd("Performance.enable", {})
    before = cpu_ms()
    yield "open (elapsed)", chromium().execute_script(
        "return performance.getEntriesByType('navigation')[0].duration")
    steps = {
        "hover": lambda: page.point(2, 0.05).perform(),
        "zoom": lambda: page.point(2, 0.05).click().perform(),
        "search, a key": lambda: page.find("#search").send_keys("e"),
        "reset": lambda: page.find("#reset").click(),
        "sort": lambda: page.click_text("total"),
        "other weight": lambda: Select(page.find("#weight")).select_by_index(1),
        "invert": lambda: page.find("#inverted").click(),
        "zoom, inverted": lambda: page.point(1, 0.01).click().perform(),
    }
    for name, step in steps.items():
        step()
        now = cpu_ms()
        yield name, now - before
        before = now


html = export("large", "flame")
chains = run("kprofctl", "export", "large.data", "--to", "folded", "-o", "-").count("\n")
print(f"{chains:,} chains have weight; the median of {RUNS} runs")
runs = [dict(costs(html)) for _ in range(RUNS)]
for action in runs[0]:
    print(f"{action:16}{sorted(each[action] for each in runs)[RUNS // 2]:6.0f} ms")
