"""Turn the figures that benchmark.py has stored into the Markdown tables of docs/performance.md."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

Sections: TypeAlias = Mapping[str, Any]
"""By its name, each section holds its `runs`, its `S` and its `machine`."""


@dataclass(frozen=True)
class Target:
    """A target bounds one figure of a run: AUROC from below, and time or memory from above."""

    figure: Literal["seconds", "gigabytes", "auroc"]
    bound: float
    against: str | None = None
    """The bound is a multiple of this other run of the section. Without one, a time's bound is in S."""

    def verdict(self, run: Mapping[str, float], section: Mapping[str, Any]) -> str:
        """State the target, and whether the run meets it."""
        if self.figure == "auroc":
            stated, is_met = f"AUROC {self.bound:g}", 100 * run["auroc"] >= self.bound
        elif self.against is None:
            stated, is_met = f"{self.bound:g} S", run["seconds"] <= self.bound * section["S"]
        else:
            theirs = section["runs"].get(self.against, {}).get(self.figure)
            if theirs is None:
                return ""
            ratio, quantity = run[self.figure] / theirs, "time" if self.figure == "seconds" else "memory"
            stated = f"{self.bound:g} times the next line's {quantity} (it takes {ratio:.2f})"
            is_met = ratio <= self.bound
        return f"{stated}: {'met' if is_met else '**missed**'}"


@dataclass(frozen=True)
class Line:
    """A line of a table shows one run of one section."""

    section: str
    run: str
    label: str
    targets: tuple[Target, ...] = ()


DISCOVER = (
    Line("ten", "first", "First run, with empty caches"),
    Line("ten", "default", "Default", (Target("seconds", 2.5),)),
    Line("ten", "fast", "`effort=fast`"),
    Line("ten", "further_call", "A further call of `tactic.discover` in one process"),
    Line("hundred", "default", "Default", (Target("seconds", 1.5, "flop"),)),
    Line("hundred", "flop", "FLOP alone, with 20 restarts"),
    Line("thousand", "default", "Default", (Target("seconds", 1, "flop"), Target("auroc", 97))),
    Line("thousand", "flop", "FLOP alone, without restarts"),
    Line("thousand", "independent", "Independent columns"),
    Line("long", "ten_thousand", "Linear"),
    Line("long", "hundred_thousand", "Linear"),
    Line("long", "million", "Linear", (Target("seconds", 8, "read_csv"), Target("gigabytes", 3, "read_csv"))),
    Line("long", "read_csv", "`pandas.read_csv` alone"),
    Line("series", "default", "A series", (Target("seconds", 1, "pcmci"),)),
    Line("series", "pcmci", "The same with `method=pcmci`, at three lags"),
)
GROWTH = tuple(
    Line("growth", f"{command}_{size}", label)
    for command, label in {
        "discover": "`discover`",
        "effect": "`effect`",
        "series": "`discover` on a series",
    }.items()
    for size in ("usual", "longer", "wider")
)
STUDIES = (
    Line("job", "cold", "`tactic run method=tactic`, with an empty cache"),
    Line("job", "warm", "The same, warm", (Target("seconds", 15),)),
    Line("sweep", "default", "`tactic run -m` over 24 jobs of TACTIC+"),
    Line("sweep", "one_worker", "The same with `hydra.launcher.n_jobs=1`"),
    Line("report", "default", "`tactic report --store results`", (Target("seconds", 10),)),
    Line("compare", "default", "`tactic compare` on 10,000 records", (Target("seconds", 5),)),
)
PARTS = {"refinement": "The paper's refinement, against pyGAM", "notears": "NOTEARS, against gCastle's"}


def tables(sections: Sections) -> dict[str, str]:
    """Return each table by the name of its file."""
    return {
        "discover.md": _commands_table("Discovery, from a CSV to the files", DISCOVER, sections),
        "growth.md": _commands_table("Ten times the rows, and ten times the columns", GROWTH, sections),
        "studies.md": _commands_table("Jobs, sweeps and reports", STUDIES, sections),
        "parts.md": _parts_table(sections),
    }


def _commands_table(title: str, lines: Sequence[Line], sections: Sections) -> str:
    rows = [_cells(line, sections.get(line.section, {"runs": {}})) for line in lines]
    return _markdown(title, rows, _machine_notes((line.section for line in lines), sections))


def _cells(line: Line, section: Mapping[str, Any]) -> dict[str, str]:
    run = section["runs"].get(line.run, {})

    def shown(figure: str, form: str, factor: float = 1) -> str:
        return format(factor * run[figure], form) if figure in run else ""

    weak = f"{run['weak_links_found']} of {run['weak_edges']}" if "weak_edges" in run else ""
    verdicts = [target.verdict(run, section) for target in line.targets if target.figure in run]
    return {
        "Run": line.label,
        "Columns": shown("d", ","),
        "Rows": shown("n", ","),
        "Seconds": shown("seconds", ".1f") or "not measured",
        "S": f"{run['seconds'] / section['S']:.1f}" if run else "",
        "CPU seconds": shown("cpu_seconds", ".1f"),
        "Peak GB": shown("gigabytes", ".2f"),
        "AUROC": shown("auroc", ".1f", 100),
        "F1": shown("f1", ".1f", 100),
        "False links": shown("false_links", ","),
        "Weak edges found": weak,
        "Target": "; ".join(filter(None, verdicts)),
    }


def _parts_table(sections: Sections) -> str:
    rows = [
        {
            "Part": label,
            "Table": family,
            "Our seconds": f"{run['seconds']:.2f}",
            "Their seconds": f"{run['their_seconds']:,.1f}",
            "Ratio": f"{run['their_seconds'] / run['seconds']:,.1f}",
            "Agreement": _agreement(run),
        }
        for name, label in PARTS.items()
        for family, run in sections.get(name, {"runs": {}})["runs"].items()
    ]
    missing = [f"Not measured: {label}." for name, label in PARTS.items() if name not in sections]
    return _markdown(
        "Parts beside the code that they replace", rows, missing + _machine_notes(PARTS, sections)
    )


def _agreement(run: Mapping[str, float]) -> str:
    if "differing_edges" in run:
        return f"The graphs differ in {run['differing_edges']} cells; theirs has {run['their_edges']} edges."
    return f"The scores differ by at most {run['largest_score_difference']:.0e}."


def _machine_notes(names: Iterable[str], sections: Sections) -> list[str]:
    """Say where each section was measured. Those of one run of the benchmark share a note."""
    by_machine: dict[str, list[str]] = {}
    for name in dict.fromkeys(name for name in names if name in sections):
        section = sections[name]
        where = f"{section['machine']['cores']} cores of {section['machine']['processor']}"
        if "S" in section:
            where += f", where S was {section['S']:.2f} s"
        if section.get("small"):
            where += ", at a reduced size that only shows that it runs"
        by_machine.setdefault(where, []).append(name)
    return [f"`benchmark.py {' '.join(names)}` ran on {where}." for where, names in by_machine.items()]


def _markdown(title: str, rows: Sequence[Mapping[str, str]], notes: Sequence[str]) -> str:
    """Write a table without the columns that are empty, in the form of those in results/report."""
    blocks = [f"# {title}"]
    if rows:
        header = [heading for heading in rows[0] if any(row[heading] for row in rows)]
        lines = [header, ["---"] * len(header), *([row[heading] for heading in header] for row in rows)]
        blocks.append("\n".join(f"| {' | '.join(cells)} |" for cells in lines))
    if notes:
        blocks.append("\n".join(f"- {note}" for note in notes))
    return "\n\n".join(blocks) + "\n"
