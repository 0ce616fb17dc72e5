import io
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from tactic.outputs.drawing.labels import Label
from tactic.outputs.drawing.layout import lay_out
from tactic.outputs.drawing.picture import draw_graphs
from tactic.outputs.drawing.raster import paint_png
from tactic.outputs.drawing.scene import SIGN_COLOURS, compose_scene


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
        points = np.linspace(line[:-1], line[1:], 8).reshape(-1, 1, 2)
        assert not (abs(points - layout.centres[None]) < layout.sizes[None] / 2 - 0.01).all(axis=2).any()
        for node, end in ((source, line[0]), (target, line[-1])):
            assert (abs(end - layout.centres[node]) <= layout.sizes[node] / 2 + 0.01).all()


def test_a_long_chain_is_folded_to_fit_a_page():
    graph = np.eye(100, k=1, dtype=bool)
    layout = lay_out([Label.of(f"column {node}") for node in range(100)], graph, graph * 1.0)
    assert layout.extent.max() < 1200
    assert_clear(layout, graph)


def test_names_are_drawn_as_text(findings):
    figure = draw_graphs(findings.names, findings.graph, findings.discovery.scores)
    figure.savefig(io.BytesIO(), format="png")
    texts = {text.get_text(): text for text in figure.axes[0].texts}
    assert set(findings.names) <= set(texts)
    assert not texts["$x_1$"].get_parse_math()


def test_a_name_that_no_font_has_is_numbered_and_the_picture_says_so():
    graph = np.array([[False, True], [False, False]])
    words = [text.words for text in compose_scene(["a", "\U000f0abc"], graph, graph * 1.0).texts]
    assert words[:2] == ["a", "column 2"]
    assert "no installed font" in words[-1]


def test_the_truth_is_drawn_beside_the_result_even_if_it_has_a_cycle(findings):
    truth = np.zeros_like(findings.graph)
    truth[[0, 2, 4, 5, 6], [1, 1, 5, 6, 4]] = True
    words = [
        text.words
        for text in compose_scene(findings.names, findings.graph, findings.discovery.scores, truth).texts
    ]
    assert {"Found: 3 edges", "Truth: 5 edges", "right", "reversed", "extra", "missed"} <= set(words)
    assert words.count("p44/42") == 2


def test_the_png_shows_each_sign_in_its_colour(findings):
    scene = compose_scene(findings.names, findings.graph, findings.discovery.scores, signs=findings.signs)
    pixels = np.asarray(Image.open(io.BytesIO(paint_png(scene)))).reshape(-1, 3)
    colours = {"#{:02x}{:02x}{:02x}".format(*pixel) for pixel in np.unique(pixels, axis=0)}
    assert {SIGN_COLOURS[sign] for sign in ("positive", "negative", "mixed")} <= colours
