"""Measure TACTIC's time and memory beside its peers: `python scripts/benchmark.py [SECTION ...]`.

Each section that runs replaces its own entry in results/benchmark/benchmark.json, and leaves the others.
The tables beside that file, and those in docs/performance.md, are then written from it.
"""

import argparse
import importlib.metadata
import json
import platform
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import benchmark_commands
import benchmark_parts
import benchmark_studies
from benchmark_setup import ROOT, Bench, Run
from benchmark_tables import tables
from make_tables import embed_tables

from tactic.cores import usable_cores
from tactic.errors import UnavailableError
from tactic.files import write_atomically

COMMITTED = ROOT / "results" / "benchmark"
FORMAT_VERSION = 2
PACKAGES = ("tactic-scl", "numpy", "scipy", "pandas", "jax", "pygam", "flopsearch")
SECTIONS: dict[str, Callable[[Bench], dict[str, Run]]] = {
    "ten": benchmark_commands.ten_columns,
    "hundred": benchmark_commands.hundred_columns,
    "thousand": benchmark_commands.thousand_columns,
    "long": benchmark_commands.long_tables,
    "series": benchmark_commands.series,
    "growth": benchmark_commands.growth,
    "job": benchmark_studies.job,
    "sweep": benchmark_studies.sweep,
    "report": benchmark_studies.report,
    "compare": benchmark_studies.compare,
    "refinement": benchmark_parts.refinement,
    "notears": benchmark_parts.notears,
    "avici": benchmark_parts.avici,
}


def machine() -> dict[str, Any]:
    """Describe the processor and the libraries."""
    cpuinfo = Path("/proc/cpuinfo")
    lines = cpuinfo.read_text().splitlines() if cpuinfo.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    versions = {package: importlib.metadata.version(package) for package in PACKAGES}
    return {
        "processor": models[0] if models else platform.processor(),
        "cores": len(usable_cores()),
        "versions": {"python": platform.python_version()} | versions,
    }


def save(sections: dict[str, Any], out: Path) -> None:
    """Write the figures and their tables. The docs show only the committed ones."""
    stored = {"format_version": FORMAT_VERSION, "sections": sections}
    for name, text in {"benchmark.json": json.dumps(stored, indent=1) + "\n", **tables(sections)}.items():
        write_atomically(out / name, text.encode())
    if out.resolve() == COMMITTED:
        embed_tables()


def main() -> int:
    """Run the chosen sections. Return 1 if one of them could not be measured."""
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)}; by default all")
    add("--out", type=Path, default=COMMITTED, metavar="DIR", help="another folder than results/benchmark")
    add("--gcastle-python", default=sys.executable, metavar="PATH", help="a Python that has gCastle")
    add("--small", action="store_true", help="shrink everything, only to show that it runs; needs --out")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section named {', '.join(sorted(unknown))}")
    if options.small and options.out.resolve() == COMMITTED:
        parser.error("--small needs --out, since its figures do not belong in the docs")
    sections, path = {}, options.out / "benchmark.json"
    if path.exists():
        stored = json.loads(path.read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            parser.error(f"{path} has format {stored['format_version']}, which this script cannot update")
        sections = stored["sections"]

    status = 0
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.small, options.gcastle_python)
        setting = {"S": bench.starting_seconds, "machine": machine(), "small": options.small}
        for name in options.sections or SECTIONS:
            try:
                sections[name] = {"runs": SECTIONS[name](bench), **setting}
            except (UnavailableError, RuntimeError) as error:
                print(f"{name}: not measured: {error}", file=sys.stderr)
                status = 1
                continue
            print(f"{name}: {json.dumps(sections[name]['runs'])}", flush=True)
            save(sections, options.out)
    return status


if __name__ == "__main__":
    sys.exit(main())
