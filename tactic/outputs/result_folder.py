"""The folder of one result: writing it, and reading it back."""

import io
import math
import zipfile
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from tactic.effects.checks.independence import Dependence
from tactic.errors import InputError
from tactic.graphs.delays import Delays
from tactic.graphs.knowledge import Knowledge
from tactic.methods.discovery import Discovery
from tactic.outputs import graph_files, sheets
from tactic.outputs.drawing.figure import Picture
from tactic.outputs.drawing.picture import draw_graph
from tactic.outputs.findings import LOWEST_THRESHOLD, WIDE, Findings
from tactic.outputs.folder import RECORD, FolderFormat, fingerprint
from tactic.outputs.provenance import as_json_data
from tactic.outputs.report.page import report_html
from tactic.outputs.second_core import on_second_core
from tactic.tables.table import Environments, Table, Time

FORMAT = FolderFormat("tactic-result", 4)
ARRAYS = "result.npz"


def _arrays(findings: Findings) -> bytes:
    found, environments, time = findings.discovery, findings.sample.environments, findings.sample.time
    # The stages serve only to be scored, and each is as large as the result itself.
    stages = found.stages if findings.truth is not None or findings.sample.d <= WIDE else {}
    arrays: dict[str, Any] = {
        "scores": found.scores,
        "graph": found.graph,
        "required": findings.knowledge.required,
        "forbidden": findings.knowledge.forbidden,
        "tiers": findings.knowledge.tiers,
        "exogenous": findings.knowledge.exogenous,
        "sample": findings.sample.values,
        "time": time and time.of_row,
        "subjects": findings.sample.subjects,
        "truth": findings.truth,
        "assumed": findings.assumed,
        "unchecked": findings.unchecked,
        "replicates": findings.replicates,
        "generated": found.generated,
        "confounded": found.confounded,
        "factors": found.factors,
        **_delay_arrays(findings),
        "environment": environments and environments.of_row,
        "targets": environments and environments.targets,
        **{f"stages.{name}": scores for name, scores in stages.items()},
        **{f"traces.{name}": trace for name, trace in found.traces.items()},
    }
    file = io.BytesIO()
    # For a wide table np.savez_compressed would take longer than all else, and measurements hardly shrink.
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            if array is not None:
                entry = zipfile.ZipInfo(f"{name}.npy") if name in ("sample", "generated") else f"{name}.npy"
                with archive.open(entry, "w", force_zip64=True) as member:
                    np.save(member, array, allow_pickle=False)
    return file.getvalue()


def _delay_arrays(findings: Findings) -> dict[str, np.ndarray]:
    if (delays := findings.discovery.delays) is None:
        return {}
    strengths = delays.strengths
    if findings.sample.d > WIDE:
        # Zeros take no room, and no threshold shows the strengths of the other pairs.
        strengths = np.where((findings.cutoffs > LOWEST_THRESHOLD)[..., None], strengths, 0)
    return {"lags": delays.lags, "feedback": delays.feedback, "strengths": strengths}


_FILES: dict[str, Callable[[Findings], str | bytes]] = {
    "report.html": report_html,
    "edges.csv": sheets.edges_csv,
    "factors.csv": sheets.factors_csv,
    "probabilities.csv": sheets.probabilities_csv,
    "graph.graphml": graph_files.to_graphml,
    "graph.gml": graph_files.to_gml,
    "graph.dot": graph_files.to_dot,
    "graph.dagitty": graph_files.to_dagitty,
    ARRAYS: _arrays,
}
_PICTURES = {"graph.png": Picture.png, "graph.pdf": Picture.pdf, "graph.svg": Picture.svg}


def check_output_folder(folder: Path) -> None:
    """Raise now, before any long work, what `write_outputs` would raise about `folder`."""
    FORMAT.check(folder, [*_FILES, *_PICTURES])


def write_outputs(findings: Findings, folder: Path, *, may_fork: bool = False) -> None:
    """Write every file of a result to `folder`, in place of any earlier result.

    The pictures are half of the work. A command, whose process is our own, `may_fork` to draw them meanwhile.
    """
    draw = partial(_pictures, findings)
    with threadpool_limits(1), on_second_core(draw) if may_fork else nullcontext(draw) as pictures:
        files, record = {name: make(findings) for name, make in _FILES.items()}, _record(findings)
        files |= pictures()
    FORMAT.write(folder, files, record)


def _pictures(findings: Findings) -> dict[str, bytes]:
    picture = draw_graph(findings)
    return {name: render(picture) for name, render in _PICTURES.items()}


def _record(findings: Findings) -> dict[str, Any]:
    found, table = findings.discovery, findings.sample
    scored = {"metrics": findings.metrics, "stage_metrics": findings.stage_metrics}
    return {
        "source": findings.source,
        "rows": findings.rows,
        "columns": findings.names,
        "kinds": table.kinds,
        "levels": dict(table.levels),
        "environments": table.environments.labels if table.environments else (),
        "time": table.time and {"step": float(table.time.step), "unit": table.time.unit},
        "serial": None if table.serial is None else bool(table.serial),
        "max_lag": None if table.max_lag is None else int(table.max_lag),
        "chosen_by": found.chosen_by,
        "threshold": findings.threshold,
        "method_threshold": float(found.threshold),
        "notes": findings.notes,
        "warnings": findings.warnings,
        "unexplained": [_described(dependence, findings.names) for dependence in findings.unexplained],
        **({} if findings.truth is None else scored),
        "seconds": {stage: float(seconds) for stage, seconds in found.seconds.items()},
        "diagnostics": {
            name: float(value) if math.isfinite(value) else None for name, value in found.diagnostics.items()
        },
        **as_json_data(findings.run),
    }


def _described(dependence: Dependence, names: tuple[str, ...]) -> dict[str, Any]:
    return {
        "a": names[dependence.a],
        "b": names[dependence.b],
        "lag": int(dependence.lag),
        "given": [names[column] for column in dependence.given],
        "strength": round(float(dependence.strength), 4),
        "p_value": float(f"{dependence.p_value:.3g}"),
    }


def read_outputs(folder: Path) -> Findings:
    """Read back the result that `write_outputs` of this or an earlier release wrote."""
    record = FORMAT.read_record(folder)
    if record is None:
        raise InputError(f"{folder} is not a saved result: it has no {RECORD} that TACTIC wrote")
    try:
        content = (folder / ARRAYS).read_bytes()
        if fingerprint(content) != record["files"][ARRAYS]:
            raise ValueError(f"{ARRAYS} has changed since it was written")
        with np.load(io.BytesIO(content), allow_pickle=False) as archive:
            return _findings(record, dict(archive))
    except (OSError, ValueError, KeyError, TypeError, AttributeError, zipfile.BadZipFile) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"the result in {folder} is damaged: {cause}") from error


def _sample(record: dict[str, Any], arrays: dict[str, np.ndarray]) -> Table:
    names, levels = tuple(record["columns"]), {name: tuple(words) for name, words in record["levels"].items()}
    # Format 1 has no kinds and no environments, and its only levels are those of two-valued columns.
    kinds = record.get("kinds") or ["ordered" if name in levels else "continuous" for name in names]
    environments = None
    if "environment" in arrays:
        environments = Environments(
            arrays["environment"], tuple(record["environments"]), arrays.get("targets")
        )
    # Formats 1 to 3 have no time and no subjects.
    return Table(
        arrays["sample"],
        names,
        tuple(kinds),
        levels,
        environments,
        time=Time(arrays["time"], **record["time"]) if "time" in arrays else None,
        subjects=arrays.get("subjects"),
        serial=record.get("serial"),
        max_lag=record.get("max_lag"),
    )


def _findings(record: dict[str, Any], arrays: dict[str, np.ndarray]) -> Findings:
    def group(prefix: str) -> dict[str, np.ndarray]:
        return {name.removeprefix(prefix): array for name, array in arrays.items() if name.startswith(prefix)}

    if len(record["columns"]) != len(arrays["scores"]):
        raise ValueError(f"{RECORD} and {ARRAYS} differ in their number of columns")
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
        confounded=arrays.get("confounded"),
        factors=arrays.get("factors"),
        delays=Delays(arrays["lags"], arrays["feedback"], arrays["strengths"]) if "lags" in arrays else None,
        chosen_by=record.get("chosen_by", "edge"),
    )
    return Findings(
        _sample(record, arrays),
        int(record["rows"]),
        discovery,
        Knowledge(arrays["required"], arrays["forbidden"], arrays.get("tiers"), arrays.get("exogenous")),
        float(record["threshold"]),
        run={key: record[key] for key in ("config", "versions", "device") if key in record},
        truth=arrays.get("truth"),
        replicates=arrays.get("replicates"),
        source=record["source"],
        notes=tuple(record["notes"]),
        table_warnings=tuple(record["warnings"]),
        assumed=arrays.get("assumed"),
        unchecked=arrays.get("unchecked"),
    )
