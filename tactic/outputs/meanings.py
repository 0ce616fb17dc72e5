"""What each sign, metric and diagnostic means, in the words that stand beside it in the outputs."""

SIGN_MEANINGS = {
    "positive": "more of the cause goes with more of its effect",
    "negative": "more of the cause goes with less of its effect",
    "mixed": "the cause raises its effect over part of its range, and lowers it over another",
    "categorical": "the effect differs between levels that have no order",
    "none": "a smooth regression sees no effect beyond chance",
}
METRIC_MEANINGS = {
    "auroc": "the chance that a true edge is rated above an absent one; 0.5 is guessing, and 1 is best",
    "auprc": "the average precision when edges are taken from the most probable down; 1 is best",
    "f1": "the harmonic mean of precision and recall, for the probabilities above 0.5; 1 is best",
    "accuracy": "the share of ordered pairs whose probability is on the right side of 0.5",
    **{
        f"{name}_offdiag": f"{name} without the pairs of a column with itself, which are easy"
        for name in ("auroc", "auprc", "f1", "accuracy")
    },
    "skeleton_auroc": "auroc of the links, whatever their direction",
    "calibration_error": "how far probabilities are from the share of such edges that are true; 0 is best",
    "true_edges": "the number of chosen edges that are true, direction included",
    "false_edges": "the number of chosen edges that are not",
    "graph_precision": "the share of the chosen edges that are true",
    "graph_recall": "the share of the true edges that were chosen",
    "graph_f1": "the harmonic mean of those two shares; 1 is best",
    "shd": "the number of pairs whose edge is missing, extra, reversed or undirected; 0 is best",
    "sid": "the number of ordered pairs whose effect the chosen graph would adjust for wrongly; 0 is best",
    "skeleton_f1": "graph f1 of the links, whatever their direction",
    "skeleton_shd": "the number of links that are missing or extra",
    "cpdag_f1": "graph f1, counting only the directions that independence tests could tell",
    "cpdag_shd": "shd, counting only the directions that independence tests could tell",
}
DIAGNOSTIC_MEANINGS = {
    "search_is_exact": "1 if the search was exact, 0 if it sampled",
    "chain_disagreement": "how far separate searches differ; 0 is best, and above 0.15 is doubtful",
    "misfit": "below 0 if generated data match the table; the higher above, the more the models miss it",
    "ad": "how well the searched graphs fit the table; higher is better",
    "sparsity": "their mean number of edges",
    "score": "their fit, less a price for each edge",
    "acceptance_rate": "the share of proposed changes that the search took",
    "distinct_graphs": "how many different graphs the training data came from",
}
