import pytest


@pytest.fixture(autouse=True)
def wandb_home(tmp_path_factory, monkeypatch):
    for name in ("CACHE", "CONFIG", "DATA"):
        monkeypatch.setenv(f"WANDB_{name}_DIR", str(tmp_path_factory.getbasetemp() / "wandb-home"))
