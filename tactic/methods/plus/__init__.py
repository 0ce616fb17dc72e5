"""TACTIC+: a pretrained prior, a Bayesian search and test-time adaptation, joined by a learnt combination."""
