import csv
import io
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import tactic
from tactic.harness.record import Record
from tactic.harness.store import Store
from tactic.studies.definition_files import load_experiments
from tactic.studies.grid_jobs import GridJobs
from tactic.studies.measurements import StoredResults
from tactic.studies.printing.text_table import Block, TextTable, latex_document
from tactic.studies.report import table_files, write_report
from tactic.studies.statistics import Measurement

ROOT = Path(__file__).parents[2]
RESULTS, REPORT = ROOT / "results", ROOT / "results" / "report"
ODD = r"=1 100% of a_b & $5 #1 {x} ~^\input |<b>*[c](d) -3 R² 数 Größe ą λ"


@pytest.fixture(scope="module")
def grid_jobs():
    return GridJobs([])


def entries(content):
    return list(csv.DictReader(io.StringIO(content.decode())))


def test_the_committed_tables_are_those_of_the_committed_records(grid_jobs):
    stored, files = StoredResults(grid_jobs, list(Store(RESULTS).records()), RESULTS), {}
    for experiment in load_experiments(["all"]):
        files |= table_files(experiment, stored)
    committed = {path.name for path in REPORT.iterdir() if path.suffix in (".md", ".tex", ".csv")}
    assert committed == {*files, "tables.tex"}
    assert [name for name, content in files.items() if (REPORT / name).read_bytes() != content] == []


def test_a_committed_cell_is_what_pandas_makes_of_the_records():
    jobs = tactic.load_results(RESULTS).query("method == 'ges' and data == 'synthetic' and split == 'test'")
    aurocs = 100 * jobs.query("mechanism == 'linear' and seed < 15").auroc
    cells = {(cell["row"], cell["column"]): cell for cell in entries((REPORT / "table2.csv").read_bytes())}
    cell = cells["GES", "Linear_U"]
    assert [float(cell[name]) for name in ("mean", "sd", "runs", "paper_mean", "paper_sd")] == pytest.approx(
        [aurocs.mean(), aurocs.std(), len(aurocs), 69.0, 10.8], abs=1e-3
    )


def test_thirteen_trainings_serve_the_thirty_cells_of_the_papers_table_5(grid_jobs):
    files = table_files(*load_experiments(["table5"]), StoredResults(grid_jobs, []))
    published = [cell for cell in entries(files["table5.csv"]) if cell["paper"]]
    assert len(published) == 18 and all(cell["ours"] == cell["paper"] for cell in published)
    assert "13 distinct trainings serve the 30 cells" in files["table5.md"].decode()


def made_up(job, **metrics):
    return Record(job.key, "finished", job.choices, job.settings, metrics=metrics)


def test_a_cell_says_what_it_lacks_and_why(grid_jobs):
    [table] = load_experiments(["table3"])
    first, second, third, *_ = (grid_jobs.jobs(table.panels[0].rows[0], column) for column in table.columns)
    old = made_up(third[0], auroc=0.5)
    records = [
        made_up(first[0], auroc=0.7),
        made_up(first[1], auroc=0.9),
        replace(old, key="of other weights"),
    ]
    records += [Record.unfinished(job, "timed_out", "it took too long") for job in second]
    text = table_files(table, StoredResults(grid_jobs, records))["table3.md"].decode()
    assert "| 80.0 (14.1), 2 of 30 runs [a] | not run [b] | 50.0, 1 of 30 runs [c,a] | not run [a] |" in text
    assert (
        "[b] Timed out: it took too long." in text and "[c] This was measured with an earlier version" in text
    )


@pytest.mark.parametrize(
    ("status", "cause", "note"),
    [
        ("unavailable", "no weights (OSError: 403. Retry.): try again", "the jobs ran: no weights."),
        ("failed", "LinAlgError: Singular matrix", "failures folder gives the cause."),
    ],
)
def test_a_librarys_error_stays_out_of_the_notes(grid_jobs, status, cause, note):
    [table] = load_experiments(["table9"])
    records = [Record.unfinished(job, status, cause) for job in grid_jobs.all_jobs([table])]
    text = table_files(table, StoredResults(grid_jobs, records))["table9.md"].decode()
    assert text.endswith(f"{note}\n") and "Error" not in text


def test_the_figures_are_drawn_from_a_store_without_the_papers_jobs(grid_jobs, tmp_path):
    files = write_report(load_experiments(["figure2", "figure3"]), StoredResults(grid_jobs, []), tmp_path)
    assert {"figure2.png", "figure2_curves.png", "figure3.png"} <= set(files)
    assert "not run" in (tmp_path / "figure2.md").read_text()


def test_a_column_that_was_not_learnt_on_validation_seeds_is_left_out_of_the_verdict(grid_jobs):
    [claims] = load_experiments(["claims_static"])
    row, records = claims.panels[0].rows[0], []
    terms = (row, row.minus, claims.on_validation(claims.panels[0]))
    columns = claims.columns_of(claims.panels[0])
    for column, scores in zip(columns, [(0.7, 0.6, 0.81), (0.9, 0.7, 0.79), (0.9, 0.5)], strict=False):
        for term, auroc in zip(terms, scores, strict=False):
            records += [made_up(job, auroc=auroc) for job in grid_jobs.jobs(term, column)]
    one_row = replace(claims, panels=(replace(claims.panels[0], rows=(row,)),))
    cells = entries(table_files(one_row, StoredResults(grid_jobs, records))["claims_static.csv"])
    learnt, unlearnt, unvalidated, *_, pooled = cells[:7]
    assert [cell["mean"] for cell in cells[7:10]] == ["81.0", "79.0", ""]
    assert unvalidated["verdict"] == "undecided"
    assert (learnt["verdict"], unlearnt["verdict"], float(unlearnt["mean"])) == ("holds", "undecided", 20)
    assert (float(pooled["mean"]), pooled["runs"], pooled["verdict"]) == (10, learnt["runs"], "holds")


def test_a_table_names_the_gpu_that_made_some_of_its_runs(grid_jobs):
    [table] = load_experiments(["table9"])
    first, second, *_ = (made_up(job, auroc=0.5) for job in grid_jobs.all_jobs([table]))

    def text(device):
        records = [first, replace(second, environment={"device": device})]
        return table_files(table, StoredResults(grid_jobs, records))["table9.md"].decode()

    assert "were made on a GPU: A card." in text("A card") and "GPU" not in text("cpu")


@pytest.mark.parametrize(
    ("name", "label", "runs"),
    [("shift_repair", "After minus before", 60), ("claims_tactic", "TACTIC minus PC", 90)],
)
def test_pooling_leaves_out_a_models_own_family_and_reruns_on_one_table(grid_jobs, name, label, runs):
    [study], records = load_experiments([name]), []
    [row] = [row for row in study.panels[0].rows if row.label == label]
    for column in study.columns:
        gain = -0.3 if column.label in (study.panels[0].unpooled, "Sachs", "SynTReN") else 0.1
        for term, auroc in ((row, 0.5 + gain), (row.minus, 0.5)):
            records += [made_up(job, auroc=auroc) for job in grid_jobs.jobs(term, column)]
    one_row = replace(study, panels=(replace(study.panels[0], rows=(row,)),))
    *_, pooled = entries(table_files(one_row, StoredResults(grid_jobs, records))[f"{name}.csv"])
    assert (float(pooled["mean"]), int(pooled["runs"]), pooled["verdict"]) == (10, runs, "holds")


def own_table(grid_jobs, tmp_path, text, values):
    """Build a definition whose jobs have the metrics that `values` gives for their method, data and seed."""
    (tmp_path / "own.yaml").write_text(text)
    [table] = load_experiments([str(tmp_path / "own.yaml")])
    records = [made_up(job, **values(job)) for job in grid_jobs.all_jobs([table])]
    return table_files(table, StoredResults(grid_jobs, records))


def test_the_best_is_bold_and_a_deterministic_cell_has_no_spread(grid_jobs, tmp_path):
    text = """
    instances: 3
    columns:
      - rff_g_er
      - {data: rff_g_er, label: SHD, value: shd}
      - {data: rff_g_er, label: Edges, value: true_edges}
    panels: [{rows: [pc, ges]}]
    """

    def values(job):
        score = 0.6 if job.choices["method"] == "pc" else 0.7 + job.seed / 100
        return {"auroc": score, "shd": 100 * score, "true_edges": 100 * score}

    files = own_table(grid_jobs, tmp_path, text, values)
    assert (
        "| PC | 60.0 | **60.0** | 60.0 |\n| GES | **71.0 (1.0)** | 71.0 (1.0) | 71.0 (1.0) |"
        in files["own.md"].decode()
    )
    assert r"GES & \textbf{71.0 (1.0)} & 71.0 (1.0)" in files["own.tex"].decode()


def test_a_pooled_verdict_says_when_a_family_disagrees(grid_jobs, tmp_path):
    text = "{kind: claims, columns: [rff_g_er, linear_u_er], panels: [{rows: [{method: pc, minus: ges}]}]}"

    def values(job):
        gain = 0.3 if job.choices["mechanism"] == "rff" else -0.05
        return {"auroc": 0.5 + gain if job.choices["method"] == "pc" else 0.5}

    table = own_table(grid_jobs, tmp_path, text, values)["own.md"].decode()
    assert (
        "| +30.0 | -5.0 | +12.5 [+4.1, +20.9] |\n| Verdict | holds | does not hold | holds on average only |"
        in table
    )


def test_a_column_is_subtracted_instance_by_instance_and_a_panel_has_its_own_count(grid_jobs, tmp_path):
    text = "{columns: [{data: rff_g_er, minus: linear_u_er}], panels: [{instances: 3, rows: [pc]}]}"

    def values(job):
        return {"auroc": job.seed / 10 + (0.2 if job.choices["mechanism"] == "rff" else 0)}

    assert (
        "| PC | +20.0 |\n| Instances | 3 |" in own_table(grid_jobs, tmp_path, text, values)["own.md"].decode()
    )


@pytest.mark.parametrize(("target", "verdict"), [(80, "reached"), (82, "undecided"), (83, "not reached")])
def test_a_published_figure_is_missed_only_if_the_whole_interval_is_lower(target, verdict):
    assert Measurement(np.array([79.0, 80, 81])).reaches(target) == verdict


def test_the_row_of_scm_v0_says_why_it_is_empty_without_any_failure_record(grid_jobs):
    text = table_files(*load_experiments(["table1"]), StoredResults(grid_jobs, []))["table1.md"].decode()
    assert (
        "| AVICI (scm-v0) | ours | not run [b] |" in text
        and "[b] The store holds no run with AVICI's" in text
    )


def test_a_derived_value_that_a_method_cannot_give_is_reported_as_missing(grid_jobs, tmp_path):
    text = "{columns: [rff_g_er], panels: [{rows: [{method: pc, value: score_at_one}]}]}"
    assert (
        "[a] A run has no score_at_one."
        in own_table(grid_jobs, tmp_path, text, lambda job: {})["own.md"].decode()
    )


def test_pairs_count_by_their_weight(grid_jobs):
    [pairs] = load_experiments(["plus_tuebingen"])
    row, column = pairs.rows[-1], replace(pairs.columns[0], at_most=2)
    records = [
        replace(made_up(job, forced_direction_accuracy=right), instance={"weight": weight})
        for job, right, weight in zip(grid_jobs.jobs(row, column), (1, 0), (3, 1), strict=True)
    ]
    assert StoredResults(grid_jobs, records).measure(row, column).mean == 75


def test_the_cases_tables_find_the_same_records_with_their_folder_and_without(grid_jobs, tmp_path):
    [table] = load_experiments(["plus_knockouts"])
    row, (pooled, told, *_) = table.rows[-1], table.columns
    for variant in told.variants:
        (case := tmp_path / variant.removeprefix("data.name=")).mkdir()
        for name in ("data.csv", "truth.csv"):
            (case / name).write_text(variant)
    with_folder = GridJobs([f"data.path={tmp_path}"])
    jobs = [*with_folder.jobs(row, pooled), *with_folder.jobs(row, told)]
    records = [made_up(job, auroc_offdiag=index / 10) for index, job in enumerate(jobs[:-2])]
    records.append(Record.unfinished(jobs[-2], "timed_out", "it took too long"))
    assert grid_jobs.all_jobs([table]) == []
    for grid in (with_folder, grid_jobs):
        cell = StoredResults(grid, records).measure(row, told, scores_unfinished=True)
        np.testing.assert_allclose(cell.planned, [50, 60, 70, 50, np.nan])


def test_each_kind_of_table_is_built_from_an_empty_store(grid_jobs, tmp_path):
    names = ["plus_cases", "supplement_speed", "supplement_avici_sizes", "shift_repair", "claims_published"]
    files = write_report(load_experiments(names), StoredResults(grid_jobs, []), tmp_path)
    assert all("not run" in files[f"{name}.md"].decode().lower() for name in names)


def test_the_interval_is_that_of_scipys_paired_test():
    first, second = np.random.default_rng(0).normal(size=(2, 12))
    second[3] = np.nan
    expected = stats.ttest_rel(first, second, nan_policy="omit").confidence_interval()
    assert Measurement(first).minus(Measurement(second)).interval == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("gains", "verdict"),
    [
        ([4, 5, 6], "holds"),
        ([-4, -5, -6], "does not hold"),
        ([0, 0.1, 0.2], "does not hold"),
        ([-5, 1, 9], "undecided"),
        ([9], "undecided"),
        ([], "undecided"),
    ],
)
def test_verdicts(gains, verdict):
    assert Measurement(np.array(gains, dtype=float)).verdict == verdict


ODD_TABLE = TextTable(
    "odd", ODD, ["a", "b"], 1, [Block(ODD, [["[a]", ODD]])], [ODD], [{"note": ODD, "mean": -1.5}]
)


def test_text_stays_text():
    assert r"\& $5 #1 {x} ~^\\input \|\<b>\*[c\](d)" in ODD_TABLE.markdown()
    assert entries(ODD_TABLE.csv().encode()) == [{"note": f"'{ODD}", "mean": "-1.5"}]
    assert r"100\% of a\_b \& \$5 \#1 \{x\}" in ODD_TABLE.latex() and r"\input" not in ODD_TABLE.latex()
    assert r"R$^2$ {[}U+6570{]} Größe ą $\lambda$" in ODD_TABLE.latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_compiles_and_fits_its_pages(tmp_path):
    folder = shutil.copytree(REPORT, tmp_path / "report")
    (folder / "odd.tex").write_text(ODD_TABLE.latex(), encoding="utf-8")
    letters = " ".join(map(chr, range(0xA1, 0x400)))
    with (folder / "odd.tex").open("a", encoding="utf-8") as file:
        file.write(
            replace(ODD_TABLE, name="letters", notes=[letters, "\u2013 — \u2018 \u2019 “ ” … €"]).latex()
        )
    (folder / "other.tex").write_text(latex_document(["odd"]))
    for name in ("tables", "other"):
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", name], cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout[-2000:]
        assert b"Overfull" not in done.stdout and b"too large" not in done.stdout
