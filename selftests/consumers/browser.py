# SPDX-License-Identifier: GPL-2.0
"""One headless Chromium for all tests."""
import atexit
import functools
import os
import pathlib
import shutil

from selenium import webdriver
from selenium.webdriver.chrome.service import Service


@functools.cache
def chromium():
    options = webdriver.ChromeOptions()
    for flag in ("headless disable-gpu disable-quic no-first-run disable-background-networking "
                 "disable-component-update disable-sync disable-dev-shm-usage").split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_argument("--window-size=1200,900")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
    atexit.register(driver.quit)
    driver.set_script_timeout(300)
    return driver


def open_file(path):
    chromium().get("about:blank")
    chromium().get_log("browser")
    chromium().get(pathlib.Path(path).resolve().as_uri())
    return chromium()
