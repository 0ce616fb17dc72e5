import pytest

from tactic import InputError, Result


def test_links_and_hidden_causes_are_tables_by_name(survey, findings):
    result = Result(survey)
    links = result.link_probabilities
    assert links.loc["job", "income"] == links.loc["income", "job"] == pytest.approx(0.82)
    assert result.probabilities.loc["job", "income"] == 0.4
    confounded = result.confounded
    confounded.loc["mood", "grade"] = 0
    assert result.confounded.loc["mood", "grade"] == 0.8
    assert Result(findings).confounded is None


def test_edges_keep_their_types_where_nothing_applies(findings):
    edges, none = Result(findings).edges, Result(findings).with_threshold(1).edges
    assert edges[["levels", "confounded"]].isna().all(axis=None) and edges.confounded.dtype == float
    assert none.empty and none.dtypes.equals(edges.dtypes)


@pytest.mark.parametrize(
    ("around", "steps", "columns"),
    [("x205", 1, {204, 205, 206}), ("x9", 2, {0, 7, 8, 9, 10, 11}), (["x3", "x5"], 0, {3, 5})],
)
def test_a_plot_around_some_columns(around, steps, columns, wide):
    words = {text.get_text() for text in Result(wide).plot(around, steps).axes[0].texts}
    assert words & set(wide.names) == {f"x{column}" for column in columns}


def test_a_plot_around_a_frame_s_own_label(survey):
    words = {text.get_text() for text in Result(survey, {"job": ("y", 1)}).plot(("y", 1)).axes[0].texts}
    assert words & set(survey.names) == {"income", "job"}


@pytest.mark.parametrize(("around", "steps", "words"), [("jbo", 1, "mean 'job'"), ("job", 1.5, "steps must")])
def test_a_bad_neighbourhood_is_refused(around, steps, words, survey):
    with pytest.raises(InputError, match=words):
        Result(survey).plot(around, steps)
