# SPDX-License-Identifier: GPL-2.0
"""The flame graph, used with the mouse and keyboard. It leaves screenshots in build/consumers."""
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.select import Select

from browser import open_file
from kprof import AWKWARD, count_name, expect, expect_functions, export, label_of, report, run

ROW_PIXELS = 18


class Page:
    def __init__(self, path):
        self.driver = open_file(path)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        """The log would have any exception, and any attempt to load something."""
        expect([], self.driver.get_log("browser"))

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def cells(self, selector):
        return self.driver.execute_script(
            "return [...document.querySelectorAll(arguments[0] + ' tr')]"
            ".map(row => [...row.cells].map(cell => cell.textContent))", selector)

    def column(self, name):
        head, *rows = self.cells("#functions")
        return [row[head.index(name)] for row in rows]

    def click_text(self, text):
        self.driver.find_element(By.XPATH, f"//*[@id='functions']//*[text()='{text}']").click()

    def point(self, row, across):
        area, actions = self.find("canvas").rect, ActionChains(self.driver, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(
            area["x"] + across * area["width"], area["y"] + (row + 0.5) * ROW_PIXELS)
        return actions

    def hover(self, row, across):
        self.point(row, across).perform()
        assert self.find("#tip").is_displayed(), f"no box in row {row} at {across}"
        return dict(self.cells("#tip"), name=self.find("#tip h2").get_property("textContent"))

    def expect_box(self, row, across, name, /, **figures):
        tip = self.hover(row, across)
        expect(dict(figures, name=name), {key: tip[key] for key in [*figures, "name"]})

    def colour(self, row, across):
        return self.driver.execute_script(
            "const [canvas, x, y] = arguments;"
            "return [...canvas.getContext('2d').getImageData(x * canvas.width, y, 1, 1).data]",
            self.find("canvas"), across, row * ROW_PIXELS + 1)[:3]


def test_hovers_and_zooms():
    with Page(export("known", "flame")) as page:
        page.expect_box(0, 0.5, "all", total="1.00 ms")
        page.expect_box(3, 0.49, "read", total="500 us", self="100 us", calls="40",
                        **{"total %": "50.00%", "total/call": "12.5 us", "self/call": "2.50 us"})
        page.expect_box(3, 0.51, "write")
        page.point(3, 0.49).click().perform()
        page.expect_box(3, 0.99, "read")
        page.expect_box(4, 0.79, "copy [ext4]", calls="80")
        page.point(4, 0.81).perform()
        assert not page.find("#tip").is_displayed()
        page.point(1, 0.5).click().perform()
        page.expect_box(3, 0.9, "write")
        page.find("body").send_keys(Keys.ESCAPE)
        page.expect_box(1, 0.9, "backup")


def test_searches():
    with Page(export("known", "flame")) as page:
        page.find("#search").send_keys("READ|copy")
        expect("Matched: 70.00%", page.find("#matched").text)
        expect(["copy [ext4]", "read"], page.column("function"))
        expect(page.colour(3, 0.2), page.colour(3, 0.9))
        assert page.colour(3, 0.2) != page.colour(3, 0.6)
        page.find("#search").send_keys("(")
        assert "Invalid regular expression" in page.find("#matched").text


def test_inverts_and_focuses():
    with Page(export("known", "flame")) as page:
        page.find("#inverted").click()
        page.expect_box(1, 0.59, "copy [ext4]", total="600 us", calls="100")
        page.expect_box(2, 0.39, "read", total="400 us", calls="80")
        expect("copy [ext4], by this route:", page.find("#tip p").text)
        page.expect_box(3, 0.5, "backup")
        page.click_text("read")
        page.expect_box(1, 0.99, "main", total="500 us", calls="40")
        page.find("#inverted").click()
        page.expect_box(1, 0.79, "copy [ext4]")
        page.find("#reset").click()
        page.find("#tasks").click()
        page.expect_box(1, 0.99, "main", total="1.00 ms")


def test_sorts_and_takes_any_weight():
    with Page(export("known", "flame", "-e", "calls")) as page:
        page.expect_box(0, 0.5, "all", total="151")
        Select(page.find("#weight")).select_by_visible_text("time")
        expect(["600 us", "250 us", "100 us", "50.0 us"], page.column("self"))
        page.click_text("calls")
        expect(["100", "40", "10", "1"], page.column("calls"))
        page.click_text("calls")
        expect(["1", "10", "40", "100"], page.column("calls"))
        page.click_text("function")
        expect(["copy [ext4]", "main", "read", "write"], page.column("function"))


def test_the_table_is_the_flat_report():
    for profile in ["exact", "sampled", "noisy-sampled"]:
        with Page(export(profile, "flame")) as page:
            flat = report(profile)
            page.find("#search").send_keys("read")
            page.hover(3, 0.1)
            page.driver.save_screenshot(f"{profile}.png")
            page.find("#reset").click()
            while page.find("#more").is_displayed():
                page.find("#more").click()
            labels, counts = page.column("function"), page.column(count_name(flat))
            expect_functions(flat, count_name(flat),
                             [(label, int(count.replace(",", ""))) for label, count in zip(labels, counts)])
            for key in "self", "total":
                shares = dict(zip(labels, page.column(f"{key} %")))
                for row in flat["functions"][:5]:
                    expect(100 * row[f"{key}_ns"] / flat["domains"]["kernel"]["ns"],
                           float(shares[label_of(row)][:-1]), 0.2, f"{key} of {row['name']}")


def test_names_stay_text():
    for profile in AWKWARD:
        with Page(export(profile, "flame")) as page:
            flat = report(profile)
            expect(sorted(map(label_of, flat["functions"])), sorted(page.column("function")))
            assert flat["host"] in page.find("h1").text
            page.find("#search").send_keys("onerror")
            page.click_text("1.00 us")
            page.expect_box(0, 0.5, flat["host"], total="1.00 us")
            expect([None, 0, 2], page.driver.execute_script(
                "return [window.injected, document.images.length, document.scripts.length]"))


def test_diff_colours_by_time_per_call():
    run("kprofctl", "diff", "known.data", "slower.data", "--flame", "diff.html")
    with Page("diff.html") as page:
        page.expect_box(4, 0.1, "copy [ext4]", change="+100.0%",
                        **{"old total/call": "5.00 us", "new total/call": "10.0 us"})
        page.driver.save_screenshot("diff.png")
        red, _, blue = page.colour(4, 0.3)
        assert red > blue + 100
        # Only called more often.
        page.expect_box(3, 0.6, "write", change="+0.0%", **{"old calls": "10", "new calls": "30"})
        expect(1, len(set(page.colour(3, 0.8))))
        expect(("copy [ext4]", "+400 us"), (page.column("function")[0], page.column("self cost")[0]))
        Select(page.find("#weight")).select_by_visible_text("old")
        page.expect_box(1, 0.81, "backup")


def test_weighs_bytes():
    with Page(export("awkward-alloc", "flame", "-e", "end-bytes-live")) as page:
        page.expect_box(0, 0.5, "all", total="167 KiB", **{"end-bytes-live_blocks": "171"})
