import io
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.colors import to_hex
from PIL import Image

from tactic.outputs.drawing.canvas import Box
from tactic.outputs.drawing.labels import Label, short_names
from tactic.outputs.drawing.layout import Layout, lay_out
from tactic.outputs.drawing.panel import PLAIN_ARROW, draw_marked_graph
from tactic.outputs.drawing.picture import draw_graph
from tactic.outputs.drawing.style import SIGN_COLOURS


@pytest.mark.parametrize(("d", "density"), [(2, 0), (2, 1), (10, 0.7), (30, 0.05), (100, 0.04)])
def test_boxes_never_overlap_and_arrows_run_rightwards_between_them(d, density):
    rng = np.random.default_rng(d)
    order = rng.permutation(d)
    graph = np.triu(rng.random((d, d)) < density, 1)[np.ix_(order, order)]
    layout = lay_out([Label.of("name " * rng.integers(1, 20)) for _ in range(d)], graph, rng.random((d, d)))
    assert_clear(layout, graph)
    # With short names none of these is wide enough to be folded.
    narrow = lay_out([Label.of("x")] * d, graph, graph * 1.0)
    assert all((np.diff(narrow.route(*edge)[:, 0]) > -1e-9).all() for edge in np.argwhere(graph))


def assert_clear(layout, graph):
    """No box touches another, and each line runs from its source to its target through no box."""
    for a, b in combinations(range(len(graph)), 2):
        assert (abs(layout.centres[a] - layout.centres[b]) > (layout.sizes[a] + layout.sizes[b]) / 2).any()
    for source, target in np.argwhere(graph):
        line = layout.route(source, target)
        points = np.linspace(line[:-1], line[1:], 40).reshape(-1, 1, 2)
        assert not (abs(points - layout.centres[None]) < layout.sizes[None] / 2 - 0.01).all(axis=2).any()
        for node, end in ((source, line[0]), (target, line[-1])):
            assert (abs(end - layout.centres[node]) <= layout.sizes[node] / 2 + 1.01).all()


@pytest.mark.parametrize(("d", "density"), [(12, 0.3), (40, 0.06), (40, 0)])
def test_arrows_that_were_not_planned_for_pass_behind_no_box(d, density):
    rng = np.random.default_rng(d)
    graph = np.triu(rng.random((d, d)) < density, 1)
    layout = lay_out([Label.of("name " * rng.integers(1, 9)) for _ in range(d)], graph, graph * 1.0)
    assert_clear(layout, (rng.random((d, d)) < 80 / d**2) & ~np.eye(d, dtype=bool))


@pytest.mark.parametrize(("d", "density"), [(2, 1), (8, 0.4), (30, 0.06)])
def test_each_direction_of_a_feedback_has_a_line_of_its_own(d, density):
    rng = np.random.default_rng(d)
    graph = (rng.random((d, d)) < density) & ~np.eye(d, dtype=bool)
    graph |= graph.T & (rng.random((d, d)) < 0.4)
    layout = lay_out([Label.of("x")] * d, graph, rng.random((d, d)), feedback=graph & graph.T)
    assert_clear(layout, graph)
    for source, target in np.argwhere(graph & graph.T):
        assert np.hypot(*(layout.route(source, target)[-1] - layout.route(target, source)[0])) > 3


def test_long_names_keep_the_words_in_which_they_differ():
    questions = [
        f"How satisfied were you with the {thing} at {meal} during your last stay in our hospital?"
        for thing in ("food", "room")
        for meal in ("lunch", "dinner")
    ]
    for question, short in zip(questions, short_names(questions, 30), strict=True):
        assert " ".join(question.split()[6:9]) in short and len(short) <= 30


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.lists(st.text("ab _", max_size=14), min_size=2, max_size=6, unique=True), st.integers(4, 24))
def test_different_names_are_never_shortened_to_the_same(middles, letters):
    names = [f"the same beginning {middle} and the same end" for middle in middles]
    assert len(set(short_names(names, letters))) == len(names)


def test_a_long_chain_is_folded_to_fit_a_page():
    graph = np.eye(100, k=1, dtype=bool)
    layout = lay_out([Label.of(f"column {node}") for node in range(100)], graph, graph * 1.0)
    assert layout.extent.max() < 1200
    assert_clear(layout, graph)


def words_in(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def test_names_are_drawn_as_text(findings):
    figure = draw_graph(findings)
    assert set(findings.names) <= set(words_in(figure))
    assert not any(text.get_parse_math() for text in figure.axes[0].texts)
    assert set(findings.names) <= {text.text for text in ElementTree.fromstring(figure.svg()).iter()}


def test_a_name_that_no_font_has_is_numbered_and_the_picture_says_so(findings):
    sample = replace(findings.sample, names=("a", "\U000f0abc", *findings.names[2:]))
    words = words_in(draw_graph(replace(findings, sample=sample)))
    assert words[:2] == ["a", "column 2"]
    assert "no installed font" in words[-1]


def test_the_truth_is_drawn_beside_the_result_even_if_it_has_a_cycle(findings):
    truth = np.zeros_like(findings.graph)
    truth[[0, 2, 4, 5, 6], [1, 1, 5, 6, 4]] = True
    words = words_in(draw_graph(replace(findings, truth=truth)))
    assert {"Found: 3 edges", "Truth: 5 edges", "right", "reversed", "extra", "missed"} <= set(words)
    assert words.count("p44/42") == 2


def test_the_png_shows_each_sign_in_its_colour(findings):
    picture = Image.open(io.BytesIO(draw_graph(findings).png())).convert("RGB")
    colours = {"#{:02x}{:02x}{:02x}".format(*pixel) for _, pixel in picture.getcolors(2**24)}
    assert {SIGN_COLOURS[sign] for sign in ("positive", "negative", "mixed")} <= colours


def test_an_arc_goes_round_a_box_in_its_way():
    centres, sizes = np.array([[0.0, 0], [200, 0], [100, -40], [100, 0]]), np.full((4, 2), 30.0)
    layout = Layout(centres, sizes, {})
    for arc in (layout.arc(0, 1), layout.arc(1, 0)):
        assert not (abs(arc[:, None] - centres[None]) < 15).all(axis=2).any()


def test_an_unsure_edge_is_dashed_with_a_hollow_head_and_a_hidden_cause_is_dotted(survey):
    figure = draw_graph(survey)
    lines, _, heads = figure.axes[0].collections
    arc, unsure, clear = (dashes for _, dashes in lines.get_linestyles()[:3])
    assert clear is None and unsure[0] > arc[0]
    assert [to_hex(fill) for fill in heads.get_facecolors()[:2]] == ["#ffffff", SIGN_COLOURS["categorical"]]
    assert {"unsure direction", "likely hidden common cause"} <= set(words_in(figure))


def test_a_series_picture_has_every_arrow_with_its_delay(pond):
    figure = draw_graph(pond)
    lines, _, heads = figure.axes[0].collections
    assert {"7", "14", "21", "28", "A number on an arrow is its delay in days."} <= set(words_in(figure))
    assert all(dashes is None for _, dashes in lines.get_linestyles())
    assert len(heads.get_paths()) == len(pond.edges) + 1  # The legend has one.


def test_one_half_of_a_feedback_is_extra_or_missed_and_never_reversed(pond):
    truth = pond.graph.copy()
    truth[2, 1], truth[3, 2] = False, True
    words = set(words_in(draw_graph(replace(pond, truth=truth))))
    assert {"Found: 5 edges", "Truth: 5 edges", "extra", "missed"} <= words and "reversed" not in words


def test_a_factor_is_one_box_with_an_arrow_to_each_of_its_columns(exams, wide):
    figure = draw_graph(exams)
    assert words_in(figure).count("hidden factor 2") == 1
    assert len(figure.axes[0].collections[2].get_paths()) == 4 + len(exams.edges) + 1
    assert "hidden factor 2" not in words_in(draw_graph(exams, around=[5]))
    everywhere = replace(wide, discovery=replace(wide.discovery, factors=np.ones((1, 320))))
    assert "drives 320 columns" in words_in(draw_graph(everywhere))


def test_a_wide_graph_is_drawn_in_part_and_says_so(wide):
    words = words_in(draw_graph(wide))
    assert "x0" in words and len(set(words) & set(wide.names)) == 40
    assert "The best-connected 40 of 320 columns." in words


def test_a_marked_graph_has_the_caller_s_boxes_and_legend():
    marked = Box("#ffeecc", "#000000")
    edges = dict.fromkeys([(0, 2), (2, 3), (1, 3)], PLAIN_ARROW)
    figure = draw_marked_graph("abcd", edges, {2: marked}, [{"cause": marked}], columns=[0, 2, 3])
    lines, boxes, _ = figure.axes[0].collections
    assert words_in(figure) == ["a", "c", "d", "cause"] and len(lines.get_segments()) == 2
    assert [to_hex(fill) == marked.fill for fill in boxes.get_facecolors()] == [False, True, False, True]
