from tactic.datasets.instance import DataSource, Instance

__all__ = ["DataSource", "Instance"]
