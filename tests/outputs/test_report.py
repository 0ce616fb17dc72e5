import re
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np

from tactic.methods.discovery import Discovery
from tactic.outputs.findings import Findings
from tactic.outputs.meanings import METRIC_MEANINGS, SIGN_MEANINGS
from tactic.outputs.report.charts import WIDTH
from tactic.outputs.report.page import report_html
from tactic.tables.table import Table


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


def test_the_page_is_the_same_with_any_cache_of_templates_or_none(shop, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    pages = set()
    for cache in ("file", "cache", "cache"):
        monkeypatch.setenv("TACTIC_CACHE_DIR", str(tmp_path / cache))
        pages.add(report_html(shop))
    assert len(pages) == 1 and any((tmp_path / "cache" / "templates").iterdir())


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


def test_the_page_names_each_probability_and_defines_its_words(survey):
    text = " ".join("".join(Page(report_html(replace(survey, truth=survey.graph))).texts).split())
    assert "income ?→ job: link 0.82, arrow 0.42" in text and "income ?→ job link 0.82, arrow 0.42" in text
    assert "?→ unsure direction" in text and "Hidden causeThe probability that something" in text
    assert SIGN_MEANINGS["categorical"] in text
    assert all(METRIC_MEANINGS[name] in text for name in replace(survey, truth=survey.graph).metrics)


def test_the_page_tells_assumed_and_known_directions_from_those_that_the_data_show(shop):
    page = Page(report_html(shop))
    assert [row["data-kind"] for row in page.named("tr") if "data-kind" in row] == [
        "assumed",
        "known",
        "clear",
    ]
    assert "revenue ~→ profit: direction assumed" in "".join(page.texts)


def test_a_series_page_charts_each_edge_s_strength_by_lag(pond):
    time = replace(pond.sample.time, unit="<img>")
    page = Page(report_html(replace(pond, sample=replace(pond.sample, time=time))))
    assert page.texts.count("delay in <img>s") == 5 and not page.named("img")
    assert "No cycles within a step" in page.texts and "Independent rows" not in page.texts
    bars = [points_of(path) for path in page.named("path") if path.get("class") == "lag likeliest"]
    for edge, bar in zip(pond.edges, bars, strict=True):
        assert round(6 * bar[:, 0].mean() / WIDTH - 0.5) == edge.lag
        assert (bar[1, 1] < bar[0, 1]) == (edge.effect.sign == "positive")  # In SVG, y runs down.


def test_the_page_has_one_node_and_one_list_for_a_factor(exams):
    page = Page(report_html(exams))
    assert [g["class"] for g in page.named("g")].count("factor") == 1
    assert "Hidden factor 2 drives 4 columns" in page.texts
    listed = [(item["data-from"], item["data-to"]) for item in page.named("li") if "data-from" in item]
    assert listed == [("1", "1"), ("2", "2"), ("0", "0"), ("3", "3"), ("5", "6")]


def points_of(path):
    return np.array(re.findall(r"-?[\d.]+", path["d"].replace("h0", "")), dtype=float).reshape(-1, 2)


def test_the_chart_of_a_cause_that_makes_yes_likelier_rises():
    cause, noise = np.random.default_rng(0).normal(size=(2, 300))
    values, graph = np.column_stack([cause, cause + noise > 0]), np.eye(2, k=1, dtype=bool)
    table = Table(values, ("dose", "cured"), ("continuous", "ordered"), {"cured": ("no", "yes")})
    page = Page(report_html(Findings.of(table, Discovery(graph * 1.0, graph))))
    *_, yes = (points_of(path) for path in page.named("path") if path.get("class") == "share")
    assert "share of yes" in page.texts
    assert yes[1, 1] > 110 and yes[-2, 1] < 20  # In SVG, y runs down.


def test_the_dots_say_nothing_about_the_order_of_the_rows(survey):
    def dots(table):
        page = Page(report_html(replace(survey, sample=table)))
        return [points_of(path).tolist() for path in page.named("path") if path.get("class") == "dots"]

    charts = dots(survey.sample)
    assert charts and all(chart == sorted(chart) for chart in charts)
    assert charts == dots(survey.sample.select_rows(np.random.default_rng(0).permutation(survey.sample.n)))
