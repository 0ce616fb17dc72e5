"""What scripts/benchmark.py measures and shows. Nothing here is timed."""

import json
import os
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
COMMITTED = ROOT / "results" / "benchmark"


@pytest.fixture(autouse=True)
def scripts(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts")


@pytest.mark.skipif(not hasattr(os, "wait4"), reason="it needs Unix")
def test_a_commands_peak_memory_is_its_own_however_large_the_measuring_process_is():
    measure, ballast = import_module("benchmark_process").measure, b"x" * 200_000_000
    idle, large = (measure([sys.executable, "-c", code], os.environ) for code in ("", "b'x' * 10**8"))
    assert idle["gigabytes"] < 0.05 and 0.1 < large["gigabytes"] < 0.15 < len(ballast) / 1e9
    with pytest.raises(RuntimeError, match="ZeroDivisionError"):
        measure([sys.executable, "-c", "1 / 0"], os.environ)


def test_a_target_is_judged_against_the_runs_of_its_own_section():
    machine = {"cores": 2, "processor": "a processor"}
    long = {"million": {"seconds": 14, "gigabytes": 1.2}, "read_csv": {"seconds": 2, "gigabytes": 0.3}}
    sections = {
        "long": {"runs": long, "S": 1, "machine": machine},
        "ten": {"runs": {"default": {"seconds": 4}}, "S": 2, "machine": machine},
    }
    table = import_module("benchmark_tables").tables(sections)["discover.md"]
    assert "time (it takes 7.00): met; 3 times the next line's memory (it takes 4.00): **missed**" in table
    assert "| Default | 4.0 | 2.0 |  | 2.5 S: met |" in table and "| `effort=fast` | not measured |" in table
    assert "`benchmark.py ten` ran on 2 cores of a processor, where S was 2.00 s." in table


def test_the_committed_tables_show_the_committed_figures():
    sections = json.loads((COMMITTED / "benchmark.json").read_bytes())["sections"]
    tables = import_module("benchmark_tables").tables(sections)
    assert tables == {path.name: path.read_text(encoding="utf-8") for path in COMMITTED.glob("*.md")}
