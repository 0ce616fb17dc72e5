from dataclasses import replace

from tactic.harness.record import Record
from tactic.studies.definition_files import load_experiments
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.measurements import StoredResults
from tactic.studies.sources import sources_table

CASES = ("cdml__a", "cdml__b", "danube__c")


def test_methods_stand_side_by_side_on_each_source(tmp_path):
    for name in CASES:
        (tmp_path / name).mkdir()
        for file in ("data.csv", "truth.csv"):
            (tmp_path / name / file).write_text(name)
    [table], grid_jobs = load_experiments(["plus_series"]), GridJobs([f"data.path={tmp_path}"])
    column = replace(table.columns[0], variants=tuple(f"data.name={name}" for name in CASES), instances=3)
    rows = table.rows[1:]
    table = replace(table, columns=(column,), panels=(replace(table.panels[0], rows=tuple(rows)),))
    granger, _, pcmci = (grid_jobs.jobs(row, column) for row in rows)
    scores = [
        {"auroc_offdiag": 0.9, "timed_edges": 1, "true_lag_edges": 0},
        {"auroc_offdiag": 0.7, "timed_edges": 3, "true_lag_edges": 3},
        {"auroc_offdiag": 0.6},
        {"auroc_offdiag": 1.0},
        {"auroc_offdiag": 0.8},
    ]
    records = [
        Record(job.key, "finished", job.choices, job.settings, metrics=metrics)
        for job, metrics in zip([*granger, *pcmci[:2]], scores, strict=True)
    ]
    records.append(Record.unfinished(pcmci[2], "failed", "too wide"))
    shown = sources_table(table, StoredResults(grid_jobs, records))
    assert shown.header == ["Method", "cdml", "danube", "All sources"]
    assert {block.title: block.lines for block in shown.blocks} == {
        "AUROC": [["Granger test", "80.0", "60.0", "70.0"], ["PCMCI", "90.0", "50.0", "70.0"]],
        "True lags among the true edges found": [["Granger test", "75.0", "", "75.0"], ["PCMCI", "", "", ""]],
        "Unanswered cases": [["Granger test", "0", "0", "0"], ["PCMCI", "0", "1", "1"]],
        "Without records for every case": [["VAR-LiNGAM", "not run", "not run", "not run"]],
    }
    assert "| PCMCI | **90.0** | 50.0 |" in shown.markdown()
    assert "not run" in sources_table(table, StoredResults(grid_jobs, [])).markdown()
