"""The folder of one result: writing it, and reading it back."""

import io
import json
import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from tactic.errors import InputError
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs import folder as folders
from tactic.outputs import graph_files, sheets
from tactic.outputs.drawing.picture import draw_graph
from tactic.outputs.findings import Findings
from tactic.outputs.report.page import report_html
from tactic.tables.table import Table

ARRAYS = "result.npz"


def _arrays(findings: Findings) -> bytes:
    found = findings.discovery
    arrays = {
        "scores": found.scores,
        "graph": found.graph,
        "required": findings.knowledge.required,
        "forbidden": findings.knowledge.forbidden,
        "sample": findings.sample.values,
        "truth": findings.truth,
        "replicates": findings.replicates,
        "generated": found.generated,
        **{f"stages.{name}": scores for name, scores in found.stages.items()},
        **{f"traces.{name}": trace for name, trace in found.traces.items()},
    }
    file = io.BytesIO()
    present: dict[str, Any] = {name: array for name, array in arrays.items() if array is not None}
    np.savez(file, **present)
    return file.getvalue()


_FILES: dict[str, Callable[[Findings], str | bytes]] = {
    "report.html": report_html,
    "graph.png": lambda findings: draw_graph(findings).png(),
    "edges.csv": sheets.edges_csv,
    "probabilities.csv": sheets.probabilities_csv,
    "graph.graphml": graph_files.to_graphml,
    "graph.gml": graph_files.to_gml,
    "graph.dot": graph_files.to_dot,
    "graph.dagitty": graph_files.to_dagitty,
    ARRAYS: _arrays,
}


def check_output_folder(folder: Path) -> None:
    """Raise now, before any long work, what `write_outputs` would raise about `folder`."""
    folders.check_replaceable(folder, [*_FILES, folders.RECORD])


def write_outputs(findings: Findings, folder: Path) -> None:
    made = {name: make(findings) for name, make in _FILES.items()}
    files = {
        name: content.encode() if isinstance(content, str) else content for name, content in made.items()
    }
    record = _record(findings) | {
        "files": {name: folders.fingerprint(content) for name, content in files.items()}
    }
    text = json.dumps(record, indent=2, ensure_ascii=False, allow_nan=False, default=str) + "\n"
    folders.replace_files(folder, files | {folders.RECORD: text.encode(errors="replace")})


def _record(findings: Findings) -> dict[str, Any]:
    found = findings.discovery
    scored = {"metrics": findings.metrics, "stage_metrics": findings.stage_metrics}
    return {
        "format": folders.FORMAT,
        "format_version": folders.VERSION,
        "source": findings.source,
        "rows": findings.rows,
        "columns": findings.names,
        "levels": dict(findings.levels),
        "threshold": findings.threshold,
        "method_threshold": float(found.threshold),
        "notes": findings.notes,
        "warnings": findings.warnings,
        **({} if findings.truth is None else scored),
        "seconds": {stage: float(seconds) for stage, seconds in found.seconds.items()},
        "diagnostics": {
            name: float(value) if math.isfinite(value) else None for name, value in found.diagnostics.items()
        },
        # JSON has no infinity, and a setting may be infinite.
        **json.loads(
            json.dumps(dict(findings.run), default=str), parse_constant=lambda word: str(float(word))
        ),
    }


def read_outputs(folder: Path) -> Findings:
    record = folders.read_record(folder)
    if record is None:
        raise InputError(f"{folder} is not a saved result: it has no {folders.RECORD} that TACTIC wrote")
    try:
        content = (folder / ARRAYS).read_bytes()
        if folders.fingerprint(content) != record["files"][ARRAYS]:
            raise ValueError(f"{ARRAYS} has changed since it was written")
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            return _findings(record, dict(archive))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"the result in {folder} is damaged: {cause}") from error


def _findings(record: dict[str, Any], arrays: dict[str, np.ndarray]) -> Findings:
    def group(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

    if len(record["columns"]) != len(arrays["scores"]):
        raise ValueError(f"{folders.RECORD} and {ARRAYS} differ in their number of columns")
    discovery = Discovery(
        arrays["scores"],
        arrays["graph"],
        float(record["method_threshold"]),
        stages=group("stages."),
        traces=group("traces."),
        diagnostics={
            name: math.nan if value is None else value for name, value in record["diagnostics"].items()
        },
        seconds=record["seconds"],
        generated=arrays.get("generated"),
    )
    return Findings(
        Table(arrays["sample"], tuple(record["columns"])),
        int(record["rows"]),
        discovery,
        Knowledge(arrays["required"], arrays["forbidden"]),
        float(record["threshold"]),
        run={key: record[key] for key in ("config", "versions", "device") if key in record},
        truth=arrays.get("truth"),
        replicates=arrays.get("replicates"),
        source=record["source"],
        levels={name: tuple(words) for name, words in record["levels"].items()},
        notes=tuple(record["notes"]),
        table_warnings=tuple(record["warnings"]),
    )
