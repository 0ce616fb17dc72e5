from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tactic.errors import InputError
from tactic.graphs.dag import is_dag
from tactic.reading.knowledge_file import read_knowledge

NAMES = ["age", "no", "1.10", "blood pressure"]
seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "k.yaml").write_bytes(text.encode())
        return read_knowledge(tmp_path / "k.yaml", NAMES, left_out=["id"])

    return read


def test_names_stay_as_typed_and_tiers_forbid_going_back(read):
    knowledge = read(
        "required:\n  - [no, 1.10]\nforbidden: [[age, blood pressure], [id, age]]\ntiers: [[age, id], [no]]"
    )
    assert np.argwhere(knowledge.required).tolist() == [[1, 2]]
    assert np.argwhere(knowledge.forbidden).tolist() == [[0, 3], [1, 0]]


def test_sections_may_be_empty(read):
    assert read("required:\nforbidden: []\ntiers: null\n").is_empty


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("- [age, no]", "must have the sections"),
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
            read_knowledge(content, NAMES)
        return
    knowledge = read_knowledge(content, NAMES)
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
