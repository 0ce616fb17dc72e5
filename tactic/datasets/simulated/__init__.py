"""The paper's generators, the pretraining distribution and the test suites."""
