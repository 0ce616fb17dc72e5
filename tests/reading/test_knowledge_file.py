from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tactic.errors import InputError
from tactic.graphs.dag import is_dag
from tactic.reading.knowledge.rules import Rules

NAMES = ["age", "no", "1.10", "blood pressure"]
seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "k.yaml").write_bytes(text.encode())
        return Rules(tmp_path / "k.yaml", NAMES, left_out=["id"]).knowledge()

    return read


def test_names_stay_as_typed_and_tiers_forbid_going_back(read):
    knowledge = read(
        "required:\n  - [no, 1.10]\nforbidden: [[age, blood pressure], [id, age]]\ntiers: [[age, id], [no]]"
    )
    assert np.argwhere(knowledge.required).tolist() == [[1, 2]]
    assert np.argwhere(knowledge.forbidden).tolist() == [[0, 3], [1, 0]]


def forbidden(knowledge, names=NAMES):
    return {(names[start], names[end]) for start, end in np.argwhere(knowledge.forbidden)}


def test_nothing_causes_an_exogenous_column(read):
    assert forbidden(read("exogenous: [age, id]")) == {(name, "age") for name in NAMES[1:]}
    assert forbidden(read("exogenous: age")) == forbidden(read('forbidden: [["*", age]]'))
    assert read("exogenous: [age, id]").exogenous.tolist() == [name == "age" for name in NAMES]
    assert read('forbidden: [["*", age]]').exogenous is None


def test_a_pattern_is_a_name_first_and_takes_what_no_tier_names():
    names = ["out_1", "out_2", "a*", "ab", "c [m]"]
    assert forbidden(Rules({"forbidden": [["out_?", "a*"], ["c [*", "ab"]]}, names).knowledge(), names) == {
        ("out_1", "a*"),
        ("out_2", "a*"),
        ("c [m]", "ab"),
    }
    tiers = [{"names": ["out_*"], "within": "forbidden"}, ["*"], ["ab"]]
    spelt_out = {"tiers": [names[:2], ["a*", "c [m]"], ["ab"]], "forbidden": [names[:2], names[1::-1]]}
    assert forbidden(Rules({"tiers": tiers}, names).knowledge(), names) == forbidden(
        Rules(spelt_out, names).knowledge(), names
    )


def test_tetrad_s_format(read):
    knowledge = read(
        "/knowledge\r\n// by year\r\naddtemporal\r\n\r\n2* no 1.10\r\n1- age\r\n3 blood.pressure\r\n"
        "forbiddirect\r\nage no\r\nrequiredgroup\r\nno 1.10\r\nblood.pressure\r\nrequiredirect\r\n"
    )
    same = read(
        "tiers: [[age], {names: [no, 1.10], within: forbidden}, [blood pressure]]\n"
        "forbidden: [[age, no], [age, blood pressure]]"
    )
    assert forbidden(knowledge) == forbidden(same)
    assert np.argwhere(knowledge.required).tolist() == [[1, 3], [2, 3]]


def test_tetrad_s_next_tier_is_the_one_with_the_next_number(read):
    knowledge = read("/knowledge\naddtemporal\n1- age\n3- no\n4 1.10\n")
    assert np.argwhere(np.triu(knowledge.forbidden)).tolist() == [[0, 1], [0, 2]]
    np.testing.assert_array_equal(knowledge.tiers, [1, 2, 3, np.nan])


def test_tetrad_s_commas_further_tiers_and_required_edges_that_override(read):
    knowledge = read(
        '/knowledge comma\naddtemporal\n0 age\n1 no\ntierstructure by ward\n0* "1.10" , blood pressure\n'
        "2 age\ntierstructure\n0 no\nforbiddirect\nblood pressure, no\nage, no\n"
        "requiredirect\nblood pressure,no\n"
    )
    assert forbidden(knowledge) == {
        ("no", "age"),
        ("age", "no"),
        ("1.10", "blood pressure"),
        ("blood pressure", "1.10"),
        ("age", "1.10"),
        ("age", "blood pressure"),
    }
    assert np.argwhere(knowledge.required).tolist() == [[3, 1]]


def test_sections_may_be_empty(read):
    assert read("required:\nforbidden: []\ntiers: null\n").is_empty


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("- [age, no]", "must have sections"),
        ("require: []", "unknown section 'require'; the sections are"),
        ("required: [[age, Blood presure]]", "did you mean 'blood pressure'"),
        ("required: [age, no]", r"write each edge as \[source, target\]"),
        ("required: [[age, age]]", "cannot cause itself"),
        ("required: [[age, id]]", "needs 'id', which was left out"),
        ("required: [[age, no]]\nforbidden: [[age, no]]", "'age' -> 'no' is also forbidden"),
        ("required: [[age, no], [no, 1.10], [1.10, age]]", "cycle through 'age', 'no', '1.10'"),
        (
            "required: [[no, 1.10], [1.10, age]]\ntiers: [[age], [no]]",
            "'no' in tier 2 back to 'age' in tier 1",
        ),
        ("tiers: [[age], [age]]", "'age' is in tiers 1 and 2"),
        ("tiers: [{names: [age], within: never}]", "write each tier as"),
        ("tiers: [{names: [age, no], within: forbidden}]\nrequired: [[age, no]]", "lies within a tier"),
        ("exogenous: [no]\nrequired: [[age, no]]", "ends in an exogenous column"),
        ("exogenous: [z*]", "no column fits the pattern 'z"),
        ("/knowledge\nforbiddirect\nage no 1.10", "line 3: in Tetrad's format"),
        ("tiers: [age, no]", "write each tier as"),
        ("required: []\nrequired: [[age, no]]", "a key appears twice"),
        ("required:\n\t- [age, no]", "line 2: not valid YAML"),
        ("required: &a [*a]", "not valid YAML"),
        pytest.param("[" * 600, "not valid YAML", id="deep"),
    ],
)
def test_bad_knowledge_is_refused_by_cause(text, cause, read):
    with pytest.raises(InputError, match=cause):
        read(text)


name = st.sampled_from(NAMES)
pairs = st.lists(st.permutations(NAMES).map(lambda order: tuple(order[:2])), max_size=4)


@seeded
@given(required=pairs, forbidden=pairs, tier=st.dictionaries(name, st.integers(0, 2)))
def test_knowledge_is_refused_exactly_when_it_contradicts_itself(required, forbidden, tier):
    graph = nx.DiGraph(required)
    backwards = {(a, b) for a in tier for b in tier if tier[a] > tier[b]}
    consistent = (
        nx.is_directed_acyclic_graph(graph)
        and not set(required) & set(forbidden)
        and not set(nx.transitive_closure(graph).edges) & backwards
    )
    content = {
        "required": required,
        "forbidden": forbidden,
        "tiers": [[a for a in tier if tier[a] == t] for t in range(3)],
    }
    if not consistent:
        with pytest.raises(InputError):
            Rules(content, NAMES).knowledge()
        return
    knowledge = Rules(content, NAMES).knowledge()
    assert {(NAMES[i], NAMES[j]) for i, j in np.argwhere(knowledge.required)} == set(required)
    assert {(NAMES[i], NAMES[j]) for i, j in np.argwhere(knowledge.forbidden)} == set(forbidden) | backwards


PIECES = [
    "required:",
    "forbidden:",
    "tiers:",
    "\n",
    " ",
    "- ",
    "[",
    "]",
    ",",
    "{",
    "}",
    ":",
    "? ",
    "&a",
    "*a",
    "!!python/none",
    '"',
    "\\U",
    "---",
    "[age, no]",
    *NAMES,
]


@seeded
@given(pieces=st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=14))
def test_any_text_gives_knowledge_or_a_message(pieces, read):
    with suppress(InputError):
        knowledge = read("required: " * (len(pieces) % 2) + "".join(pieces))
        assert is_dag(knowledge.required)
        assert not (knowledge.required & knowledge.forbidden).any()
