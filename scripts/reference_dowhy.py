# /// script
# dependencies = ["dowhy==0.14"]
# ///
"""Print DoWhy's answers to a case's questions, given a graph: `reference_dowhy.py CASE_FOLDER GRAPH.gml`.

benchmark_effect_cases.py runs this in DoWhy's own environment.
"""

import json
import sys
import warnings
from pathlib import Path

import networkx as nx
import pandas as pd
from dowhy import CausalModel


def main() -> None:
    """Print a JSON list with the estimate for each row of effects.csv, by linear backdoor adjustment."""
    warnings.simplefilter("ignore")
    folder, graph = Path(sys.argv[1]), nx.read_gml(sys.argv[2])
    data, estimates = pd.read_csv(folder / "data.csv")[list(graph)], []
    for cause, outcome, start, end, _ in pd.read_csv(folder / "effects.csv").itertuples(index=False):
        # Other columns cannot lie on an open backdoor path, and would make the search for a set very slow.
        relevant = graph.subgraph(
            {cause, outcome, *nx.ancestors(graph, cause), *nx.ancestors(graph, outcome)}
        )
        model = CausalModel(data[list(relevant)], treatment=cause, outcome=outcome, graph=relevant.copy())
        estimate = model.estimate_effect(
            model.identify_effect(proceed_when_unidentifiable=True),
            method_name="backdoor.linear_regression",
            control_value=start,
            treatment_value=end,
            effect_modifiers=[],
        )
        estimates.append(float(estimate.value))
    print(json.dumps(estimates))


if __name__ == "__main__":
    main()
