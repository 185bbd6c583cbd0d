# SPDX-License-Identifier: GPL-2.0
"""Valgrind's dh_view."""
import os
import re
import shutil

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from browser import open_file
from kprof import expect, export, report


def shown(profile):
    prefix = os.path.dirname(os.path.dirname(shutil.which("valgrind")))
    driver = open_file(f"{prefix}/libexec/valgrind/dh_view.html")
    driver.find_element(By.TAG_NAME, "input").send_keys(os.path.abspath(export(profile, "dhat")))
    WebDriverWait(driver, 300).until(lambda _: driver.find_elements(By.CSS_SELECTOR, "pre, .error"))
    expect(0, len(driver.find_elements(By.TAG_NAME, "img")))
    return driver.find_element(By.TAG_NAME, "body").text


def test_prints_the_allocation_report():
    for profile in "alloc", "awkward-alloc":
        text, sites = shown(profile), report(profile, "--view", "alloc")
        for line, key in ("Total", "tot_%s_allocd"), ("At t-gmax", "peak_%s_live"), ("At t-end", "end_%s_live"):
            root = re.search(line + r": +([\d,]+) bytes \(.*?\) in ([\d,]+) blocks", text)
            expect([f"{sites['all_sites'][key % unit]:,}" for unit in ("bytes", "blocks")],
                   list(root.groups()), what=line)
        assert max(sites["sites"], key=lambda site: site["tot_blocks_allocd"])["frames"][0] in text
