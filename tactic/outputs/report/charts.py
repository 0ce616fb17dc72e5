"""The report's small charts, as SVG paths and ticks for its template."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from tactic.arrays import Floats, Ints
from tactic.effects.labelled_levels import LabelledLevels
from tactic.outputs.drawing.labels import shortened
from tactic.outputs.findings import Edge, Findings

WIDTH, HEIGHT = 210, 130
_AXIS_LETTERS, _LEVEL_LETTERS = 36, 12
_BINS = 20
_TRACE_POINTS = 200
_TRACE_CHAINS = 12
_TICKS = MaxNLocator(5, steps=[1, 2, 5, 10])


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    marks: dict[float, str]
    slanted: bool = False
    """Whether the marks' words are too long to stand side by side."""

    @classmethod
    def over(cls, low: float, high: float, padding: float = 0.04) -> "Axis":
        pad = padding * (high - low) if high > low else max(abs(low), 1.0) / 2
        return cls(low - pad, high + pad, _labelled_ticks(low - pad, high + pad))

    def share(self, values: Floats) -> Floats:
        return (values - self.low) / (self.high - self.low)

    def ticks(self, length: float) -> list[tuple[float, str]]:
        places = self.share(np.array(list(self.marks))) * length
        return list(zip(places.round(1).tolist(), self.marks.values(), strict=True))


@dataclass
class Chart:
    x: Axis
    y: Axis
    x_title: str = ""
    y_title: str = ""
    paths: list[tuple[str, str, str]] = field(default_factory=list)
    """CSS class, path data, and any colour to fill it with."""
    legend: list[tuple[str, str]] = field(default_factory=list)
    """Words and colour."""

    def _pixels(self, xs: Floats, ys: Floats) -> Floats:
        return np.column_stack([self.x.share(xs) * WIDTH, (1 - self.y.share(ys)) * HEIGHT])

    def add_line(self, style: str, xs: Floats, ys: Floats, fill: str = "") -> None:
        self.paths.append((style, path_data(self._pixels(xs, ys).clip(0, [WIDTH, HEIGHT])), fill))

    def add_dots(self, xs: Floats, ys: Floats) -> None:
        points = self._pixels(xs, ys)
        inside = points[((points >= 0) & (points <= [WIDTH, HEIGHT])).all(axis=1)].round().astype(int)
        self.paths.append(("dots", "M%d %dh0" * len(inside) % tuple(inside.ravel().tolist()), ""))


def path_data(points: Floats) -> str:
    return "M" + ("%.1f " * points.size % tuple(points.ravel().tolist())).rstrip()


def _labelled_ticks(low: float, high: float) -> dict[float, str]:
    ticks = np.asarray(_TICKS.tick_values(low, high))
    step, ticks = ticks[1] - ticks[0], ticks[(low <= ticks) & (ticks <= high)] + 0.0
    largest = max(abs(low), abs(high))
    digits = int(np.clip(np.ceil(np.log10(largest / step)) + 1, 5 if 1e-3 < largest < 1e5 else 1, 12))
    return {tick: f"{tick:.{digits}g}".replace("e+0", "e").replace("e-0", "e-") for tick in ticks}


def _number_axis(values: Floats) -> Axis:
    """Span the bulk of `values`, so that one outlier does not flatten the chart."""
    ascending = np.sort(values)
    tail = round(0.005 * (len(values) - 1))
    low, high = ascending[[tail, -1 - tail]]
    return Axis.over(low, high) if high > low else Axis.over(ascending[0], ascending[-1])


def _level_axis(levels: LabelledLevels) -> Axis:
    """Give each level a slot of width 1 around its number."""
    count = len(levels.labels)
    slanted = count * min(max(map(len, levels.labels)), _LEVEL_LETTERS) > _AXIS_LETTERS
    letters = _LEVEL_LETTERS if slanted else _AXIS_LETTERS // count
    marks = {float(place): shortened(label, letters) for place, label in enumerate(levels.labels)}
    return Axis(-0.5, count - 0.5, marks, slanted)


def effect_chart(findings: Findings, edge: Edge, most_dots: int) -> Chart | None:
    """Draw the target against the cause: as dots and a curve, or as the stacked shares of its levels."""
    effect, cause, target = edge.effect, findings.levels[edge.source], findings.levels[edge.target]
    if not len(effect.rows):
        return None
    values = findings.sample.values[effect.rows, edge.source]
    titles = findings.names[edge.source], findings.names[edge.target]
    x, grid = (
        (_level_axis(cause), cause.places(effect.grid)) if cause else (_number_axis(values), effect.grid)
    )
    if target:
        x = x if cause else Axis.over(grid[0], grid[-1], padding=0)
        chart = Chart(x, Axis(0, 1, {0: "0%", 0.5: "50%", 1: "100%"}), *titles)
        _add_shares(chart, grid, effect.curves, target, bars=cause is not None)
        return chart
    chart, rng = Chart(x, _number_axis(effect.adjusted), *titles), np.random.default_rng(0)
    dots = rng.choice(len(values), min(most_dots, len(values)), replace=False)
    # Dots are jittered within their level's slot, or they would all fall on a few lines.
    xs = cause.places(values[dots]) + rng.uniform(-0.25, 0.25, len(dots)) if cause else values[dots]
    chart.add_dots(xs, effect.adjusted[dots])
    if cause:
        for place, mean in zip(grid, effect.curves[:, 0], strict=True):
            chart.add_line("curve", place + np.array([-0.35, 0.35]), np.full(2, mean))
    else:
        chart.add_line("curve", grid, effect.curves[:, 0])
    return chart


def _add_shares(chart: Chart, grid: Floats, shares: Floats, levels: LabelledLevels, bars: bool) -> None:
    tops, count = shares.cumsum(axis=1), len(levels.labels)
    if levels.ordered:
        colours = colormaps["Blues"](np.linspace(0.2, 0.85, count))
    else:
        colours = colormaps["Set2" if count <= 8 else "tab20"](np.arange(count) % 20)
    if bars:
        # The outline of a row of bars returns to the ground between them.
        grid = (grid[:, None] + [-0.42, -0.42, 0.42, 0.42]).ravel()
        tops = (tops[:, None] * np.array([0, 1, 1, 0])[:, None]).reshape(-1, count)
    # Each level is filled from the ground up, and the lower ones are painted over it.
    for label, top, colour in reversed(list(zip(levels.labels, tops.T, colours, strict=True))):
        chart.add_line("share", np.pad(grid, 1, "edge"), np.pad(top, 1), to_hex(colour))
        chart.legend.insert(0, (label, to_hex(colour)))


def distribution_charts(findings: Findings, columns: Ints) -> list[Chart]:
    """Draw, for each of `columns` that was generated, its histogram beside that of the observed rows."""
    generated, charts = findings.discovery.generated, []
    if generated is None:
        return []
    for column in columns:
        observed, made = (
            rows[np.isfinite(rows[:, column]), column] for rows in (findings.sample.values, generated)
        )
        if not (len(observed) and len(made)):
            continue
        if levels := findings.levels[column]:
            x, edges = _level_axis(levels), np.arange(len(levels.labels) + 1) - 0.5
            # A method that knows no levels generates numbers between them.
            midpoints = (levels.values[1:] + levels.values[:-1]) / 2
            observed, made = (np.searchsorted(midpoints, values) * 1.0 for values in (observed, made))
        else:
            x = _number_axis(np.concatenate([observed, made[:: max(1, len(made) // len(observed))]]))
            edges = np.linspace(x.low, x.high, _BINS + 1)
            if not (observed % 1).any():
                # Bins of whole numbers, or counts would alternate between full bins and empty ones.
                edges = np.arange(np.floor(x.low) - 0.5, x.high + 1, np.ceil((x.high - x.low) / _BINS))
        shares = [np.histogram(values, edges)[0] / len(values) for values in (observed, made)]
        chart = Chart(x, Axis(0, 1.05 * max(np.max(shares), 1e-9), {}), findings.names[column])
        for style, share in zip(("observed", "generated"), shares, strict=True):
            chart.add_line(style, np.repeat(edges, 2), np.pad(np.repeat(share, 2), 1))
        charts.append(chart)
    return charts


def trace_charts(findings: Findings) -> list[Chart]:
    charts = []
    for name, trace in findings.discovery.traces.items():
        series = np.atleast_2d(np.asarray(trace, dtype=np.float64))[:_TRACE_CHAINS]
        if not np.isfinite(series).any():
            continue
        steps = np.unique(np.linspace(0, series.shape[1] - 1, _TRACE_POINTS).astype(int))
        finite = series[np.isfinite(series)]
        chart = Chart(Axis.over(1, series.shape[1]), Axis.over(finite.min(), finite.max()), "step", name)
        for chain in series[:, steps]:
            if (known := np.isfinite(chain)).any():
                chart.add_line("trace", steps[known] + 1.0, chain[known])
        charts.append(chart)
    return charts
