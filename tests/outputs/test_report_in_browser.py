import json
import os
import shutil
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from tactic.graphs.delays import Delays
from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.outputs.report import slider
from tactic.outputs.report.page import report_html
from tactic.tables.table import Table, Time

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
A4_WIDTH = 718
"""The pixels between the margins of 1 cm that Chromium leaves on an upright A4 page."""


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


def open_page(browser, page, width=1200, media="screen"):
    size = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
    browser.execute_cdp_cmd("Emulation.setScrollbarsHidden", {"hidden": True})
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    browser.get(page.as_uri())
    return page


def written(findings, folder):
    (folder / "report.html").write_text(report_html(findings), encoding="utf-8")
    return folder / "report.html"


def open_report(browser, findings, folder, **screen):
    return open_page(browser, written(findings, folder), **screen)


def slide_to(browser, threshold):
    script = """const slider = document.getElementById("threshold");
        slider.value = arguments[0];
        slider.dispatchEvent(new Event("input"));"""
    browser.execute_script(script, threshold)


def texts_of(browser, selector):
    script = """return [...document.querySelectorAll(arguments[0])]
        .filter((part) => part.checkVisibility()).map((part) => part.textContent);"""
    return browser.execute_script(script, selector)


def is_in_view(browser, selector):
    script = """const box = document.querySelector(arguments[0]).getBoundingClientRect();
        return box.height > 0 && box.top >= 0 && box.bottom <= innerHeight
            && box.left >= 0 && box.right <= innerWidth;"""
    return browser.execute_script(script, selector)


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """The report of 100 columns with long names, with every column that the table of edges can have."""
    rng, scores = np.random.default_rng(0), np.zeros((100, 100))
    scores[np.arange(8), np.arange(1, 9)] = 0.9
    values = rng.normal(size=(60, 100))
    values[:, 1] = rng.integers(5, size=60)
    names = tuple(f"concentration_of_metabolite_{number}_in_plasma_mg_per_litre" for number in range(100))
    levels = {names[1]: tuple(f"a rather long label {number}" for number in range(5))}
    kinds, time = ("continuous", "unordered", *["continuous"] * 98), Time(np.arange(60.0), 15, "millisecond")
    table = Table(values, names, kinds, levels, time=time)
    delays = Delays(np.full((100, 100), 12), 0 * scores, rng.normal(0, 0.1, (100, 100, 13)))
    discovery = Discovery(
        scores,
        scores > 0.5,
        chosen_by="link",
        confounded=scores + scores.T,
        delays=delays,
        factors=1.0 * (np.arange(100) > 95)[None],
    )
    findings = Findings.of(
        table,
        discovery,
        replicates=scores[None],
        truth=scores > 0.5,
        table_warnings=tuple(f"{name} has something that the user must know about." for name in names[:6]),
    )
    return written(findings, tmp_path_factory.mktemp("crowded"))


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


def test_feedback_comes_and_goes_with_the_slider_in_a_browser(pond, browser, tmp_path):
    open_report(browser, pond.with_threshold(0.6), tmp_path)
    browser.find_element("id", "filter").send_keys("snails")
    edge = browser.find_element("css selector", ".edge[data-from='1'] path")
    for threshold, directions, headings in (
        (0.5, ["feedback", "clear", "feedback"], ["1 cause", "2 effects"]),
        (0.6, ["unsure", "clear"], ["1 cause (1 could point the other way)", "1 effect"]),
    ):
        slide_to(browser, threshold)
        graph = pond.with_threshold(threshold).graph
        assert visible_in(browser, "#graph .edge") == np.argwhere(graph).tolist()
        assert visible_in(browser, "#graph .delay") == np.argwhere(graph & (pond.lags > 0)).tolist()
        assert visible_in(browser, "#lags .card") == visible_in(browser, ".row")
        assert texts_of(browser, "#count") == [f"{graph.sum()} edges; {len(directions)} match"]
        assert texts_of(browser, ".direction span") == directions
        assert texts_of(browser, "#neighbourhood h3") == headings
        assert (edge.value_of_css_property("stroke-dasharray") == "none") == ("feedback" in directions)
    assert browser.get_log("browser") == []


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


@pytest.mark.parametrize("budget", [100, 0])
def test_the_slider_never_shows_another_graph_s_effects(budget, browser, tmp_path, monkeypatch):
    """With all three causes the slope of x0 is -3; without x1 it is +1, so even its sign changes."""
    monkeypatch.setattr(slider, "_MOST_FURTHER_EFFECTS", budget)
    first, second, third, noise = np.random.default_rng(0).normal(size=(4, 400))
    second, third = first + 0.5 * second, first + third
    values = np.column_stack([first, second, third, -3 * first + 5 * second - third + 0.3 * noise])
    scores = np.zeros((4, 4))
    scores[:3, 3] = 0.9, 0.7, 0.3
    discovery = Discovery(scores, scores > 0.5)
    findings = Findings.of(Table.unnamed(values), discovery, replicates=scores[None], truth=scores > 0)
    open_report(browser, findings, tmp_path)
    for threshold, charts in ((0.8, []), (0.7, []), (0.69, [0, 1]), (0.2, [2]), (0.5, [0, 1])):
        slide_to(browser, threshold)
        causes = np.flatnonzero(scores[:, 3] > threshold)
        slopes = np.linalg.lstsq(np.column_stack([values[:, causes], np.ones(400)]), values[:, 3])[0]
        shown = texts_of(browser, ".row [data-cell=change]")
        for cause, slope, text in zip(causes, slopes, shown, strict=False):
            colour = browser.find_element("css selector", f".edge[data-from='{cause}']").get_attribute(
                "class"
            )
            if budget or cause in charts:
                assert float(text) == pytest.approx(slope, abs=0.05)
                assert ("positive" if slope > 0 else "negative") in colour
            else:
                assert text == "\N{EN DASH}" and "unfitted" in colour
        assert len(shown) == len(causes)
        assert visible_in(browser, "#curves .card") == [[cause, 3] for cause in charts]
        assert bool(texts_of(browser, "#truth td, .stability span")) == (threshold == 0.5)
        assert ("x2 and x3" in texts_of(browser, "#unexplained td")) == (threshold == 0.5)


def test_nothing_is_clipped_in_print(crowded, browser):
    open_page(browser, crowded, A4_WIDTH, "print")
    script = """return [...document.querySelectorAll("body *")]
        .filter((part) => part.checkVisibility())
        .filter((part) => {
            const { left, right } = part.getBoundingClientRect();
            const overflows = part.scrollHeight > part.clientHeight + 1
                || part.scrollWidth > part.clientWidth + 1;
            const clips = part instanceof HTMLElement && getComputedStyle(part).overflow !== "visible";
            return left < -1 || right > arguments[0] + 1 || (clips && overflows);
        })
        .map((part) => part.outerHTML.slice(0, 80));"""
    assert browser.execute_script(script, A4_WIDTH) == []
    assert texts_of(browser, "#edges th")[-5:] == [
        "Hidden cause",
        "Stability",
        "Sign",
        "Strength",
        "Slope or levels",
    ]
    assert len(set(texts_of(browser, "#heat .x"))) == 100


def test_a_phone_shows_readable_names_and_whole_warnings(crowded, browser):
    from selenium.webdriver import ActionChains

    open_page(browser, crowded, 390)
    script = """const warnings = document.getElementById("warnings");
        const sizes = [...document.querySelectorAll("#graph .node text")]
            .map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a);
        const hidden = warnings.scrollHeight - warnings.clientHeight;
        return [Math.min(...sizes), document.documentElement.scrollWidth, hidden];"""
    smallest, page_width, hidden_warnings = browser.execute_script(script)
    assert smallest > 10.9 and page_width == 390 and hidden_warnings == 0
    browser.find_element("id", "shrink").click()
    assert browser.find_element("id", "graph").rect["width"] < 390

    browser.find_element("id", "shrink").click()
    browser.find_element("css selector", "#graph [data-node='99']").click()
    assert is_in_view(browser, "#near")
    cell = browser.find_element("css selector", ".cell[data-from='7']")
    browser.execute_script("arguments[0].scrollIntoView({block: 'start', inline: 'end'})", cell)
    ActionChains(browser, duration=0).move_to_element(cell).perform()
    assert is_in_view(browser, "#pair")
    assert texts_of(browser, "#pair")[0].endswith(
        "_8_in_plasma_mg_per_litre: link 0.90, arrow 0.90, reverse 0.00"
    )


def test_the_keyboard_chooses_a_column_or_skips_the_graph(findings, browser, tmp_path):
    from selenium.webdriver import Keys

    graph = findings.graph.copy()
    graph[2, 1] = True
    open_report(browser, replace(findings, discovery=replace(findings.discovery, graph=graph)), tmp_path)
    browser.find_element("css selector", "#graph [data-node='1']").send_keys(Keys.SPACE)
    assert texts_of(browser, "#neighbourhood h3") == [
        "1 cause",
        "1 link with no known direction",
        "0 effects",
    ]
    browser.find_element("id", "close").send_keys(Keys.SPACE)
    assert browser.switch_to.active_element.get_attribute("data-node") == "1"
    # The link is off the screen until it has the focus, so it is reached as a user reaches it.
    for _ in graph:
        if browser.switch_to.active_element.text != "Skip the graph":
            browser.switch_to.active_element.send_keys(Keys.SHIFT, Keys.TAB)
    browser.switch_to.active_element.send_keys(Keys.ENTER)
    assert browser.switch_to.active_element.get_attribute("id") == "edge-list"
