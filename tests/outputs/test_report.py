import json
import os
import shutil
from dataclasses import replace
from functools import partial
from html.parser import HTMLParser

import numpy as np
import pytest

from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.outputs.report.page import report_html
from tactic.tables.table import Table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.texts.append(data)

    def named(self, name):
        return [attrs for tag, attrs in self.tags if tag == name]


def test_the_user_s_text_stays_text_and_nothing_is_fetched(findings):
    page = Page(report_html(findings))
    assert {*findings.names, *findings.warnings, *findings.notes, findings.source} <= set(page.texts)
    assert len(page.named("script")) == 2
    assert not page.named("img")
    links = [attrs[key] for _, attrs in page.tags for key in ("src", "href") if key in attrs]
    assert all(link.startswith(("data:", "#")) for link in links)
    assert {"No hidden causes", "No cycles", "Independent rows", "acceptance rate"} <= set(page.texts)


def test_the_page_shows_what_the_discovery_has(findings):
    assert len(Page(report_html(findings)).named("figure")) == 4 + len(findings.names) + 2
    bare = replace(findings, discovery=Discovery(np.zeros((7, 7)), np.zeros((7, 7), dtype=bool)))
    assert not Page(report_html(bare)).named("figure")


def test_the_slider_stops_where_the_page_s_edges_would_be_incomplete():
    rng = np.random.default_rng(0)
    scores = np.triu(rng.random((30, 30)), 1) / 2
    findings = Findings.of(Table.unnamed(rng.normal(size=(20, 30))), Discovery(scores, scores > 0.5))
    page = Page(report_html(findings))
    floor = float(page.named("input")[0]["min"])
    assert floor > 0.1
    assert sum("data-cutoff" in row for row in page.named("tr")) == findings.with_threshold(floor).graph.sum()


def test_levels_and_environments_are_shown_as_text(survey):
    page = Page(report_html(survey))
    assert {"=1+1", "<img src=x>", "</p>", "<b>drug</b>", "low < mid < top"} <= set(page.texts)
    assert not page.named("img")
    assert survey.edges[0].levels in page.texts
    assert sum(path.get("class") == "share" for path in page.named("path")) == 3


def test_the_page_tells_unsure_edges_and_hidden_causes_from_clear_edges(survey):
    groups = Page(report_html(survey)).named("g")
    classes = {(g["data-from"], g["data-to"]): g["class"].split() for g in groups if "data-from" in g}
    assert "clear" in classes["0", "2"] and "unsure" in classes["2", "3"] and classes["1", "4"] == ["arc"]
    assert [g["data-node"] for g in groups if "hidden" in g["class"]] == ["1", "4"]


@pytest.fixture(scope="module")
def browser():
    if not (CHROMIUM and DRIVER):
        (pytest.fail if os.environ.get("TACTIC_REQUIRE_BROWSER") else pytest.skip)(
            "needs chromium and chromedriver"
        )
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    quiet = ("gpu", "quic", "background-networking", "component-update", "sync", "dev-shm-usage")
    for argument in (
        "--headless",
        "--no-first-run",
        "--window-size=1200,900",
        *(f"--disable-{name}" for name in quiet),
    ):
        options.add_argument(argument)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # Chromium does not start as root without it
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield driver


def visible_in(browser, selector):
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter((part) => getComputedStyle(part).display != "none")
        .map(({ dataset }) => [Number(dataset.from), Number(dataset.to)]);"""
    return sorted(browser.execute_script(script, selector))


def open_report(browser, findings, folder):
    page = folder / "report.html"
    page.write_text(report_html(findings), encoding="utf-8")
    browser.get(page.as_uri())
    return page


def test_the_slider_in_a_browser(findings, browser, tmp_path):
    from selenium.webdriver import Keys
    from selenium.webdriver.support.ui import WebDriverWait

    def one(selector):
        return browser.find_element("css selector", selector)

    visible = partial(visible_in, browser)

    def assert_shows(threshold):
        edges = np.argwhere(findings.with_threshold(threshold).graph).tolist()
        assert (
            visible("#graph .edge")
            == visible(".row")
            == visible(".cell")
            == visible("#curves .card")
            == edges
        )
        assert (one("#value").text, one("#count").text.split()[0]) == (f"{threshold:.2f}", str(len(edges)))

    page = open_report(browser, findings, tmp_path)
    assert_shows(0.5)
    one("#threshold").send_keys(Keys.RIGHT * 20)
    assert_shows(0.7)
    one("#threshold").send_keys(Keys.HOME)
    assert_shows(0.01)
    one(".node[data-node='3']").click()
    assert visible(".row") == [[0, 3], [3, 4]]
    one("button").click()
    WebDriverWait(browser, 20).until(lambda _: len(visible(".row")) == 3)
    assert_shows(0.5)

    assert (
        tuple(
            text.get_attribute("textContent")
            for text in browser.find_elements("css selector", "#graph .node text")
        )
        == findings.names
    )
    assert browser.get_log("browser") == []
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
    fetched = {request["request"]["url"] for request in requests if request["documentURL"] == page.as_uri()}
    assert {url for url in fetched if not url.startswith("data:")} == {page.as_uri()}


def test_the_slider_goes_by_link_in_a_browser(survey, browser, tmp_path):
    from selenium.webdriver import Keys

    open_report(browser, survey, tmp_path)
    for steps, edges in ((30, [[0, 2], [2, 3]]), (5, [[0, 2]])):
        browser.find_element("id", "threshold").send_keys(Keys.RIGHT * steps)
        assert visible_in(browser, "#graph .edge") == visible_in(browser, ".row") == edges


def test_the_filter_reaches_any_column_of_a_wide_table_in_a_browser(wide, browser, tmp_path):
    open_report(browser, wide, tmp_path)
    assert len(visible_in(browser, ".row")) == 300
    browser.find_element("id", "filter").send_keys("x310")
    assert visible_in(browser, ".row") == [[0, 310], [309, 310], [310, 311]]
    near = browser.find_elements("css selector", "#neighbourhood bdi")
    assert {text.text for text in near} == {"x0", "x309", "x310", "x311"}
    next(text for text in near if text.text == "x311").click()
    assert visible_in(browser, ".row") == [[310, 311], [311, 312]]
    assert browser.get_log("browser") == []
