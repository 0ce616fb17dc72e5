from importlib import import_module

import pytest

# What the first release's manual and its three example files imported.
IMPORTS = {
    "tactic.arrays": "Bools Floats",
    "tactic.data.archives": "SACHS SYNTREN",
    "tactic.data.benchmarks": "ExpertNetwork Sachs SynTReN",
    "tactic.data.instance": "DataSource Instance",
    "tactic.data.mechanisms.linear": "Linear",
    "tactic.data.mechanisms.mechanism": "Mechanism",
    "tactic.data.noise": "Noise",
    "tactic.data.synthetic": "Variant check_rows simulate",
    "tactic.data.table": "Table standardise",
    "tactic.errors": "InputError check_at_least",
    "tactic.graphs.knowledge": "Knowledge",
    "tactic.methods.baselines.contract": "discovery_of refuse_knowledge require_independent_columns",
    "tactic.methods.baselines.endpoints": "from_causal_learn",
    "tactic.methods.discovery": "Discovery",
    "tactic.methods.shared": "shared",
}


@pytest.mark.parametrize("module", IMPORTS)
def test_an_import_of_the_first_release_works(module):
    assert set(IMPORTS[module].split()) <= set(vars(import_module(module)))
