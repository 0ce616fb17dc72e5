"""The report's small charts, as SVG paths and ticks for its template."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib.ticker import MaxNLocator

from tactic.arrays import Floats
from tactic.outputs.drawing.labels import shortened
from tactic.outputs.findings import Edge, Findings

WIDTH, HEIGHT = 210, 130
_BINS = 20
_TRACE_POINTS = 200
_TRACE_CHAINS = 12


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    marks: dict[float, str]

    @classmethod
    def over(cls, low: float, high: float, marks: dict[float, str] | None = None) -> "Axis":
        pad = (0.25 if marks else 0.04) * (high - low) or max(abs(low), 1.0) / 2
        return cls(low - pad, high + pad, _labelled_ticks(low - pad, high + pad) if marks is None else marks)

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
    paths: list[tuple[str, str]] = field(default_factory=list)
    """CSS class and path data."""

    def _pixels(self, xs: Floats, ys: Floats) -> Floats:
        return np.column_stack([self.x.share(xs) * WIDTH, (1 - self.y.share(ys)) * HEIGHT])

    def add_line(self, style: str, xs: Floats, ys: Floats) -> None:
        self.paths.append((style, path_data(self._pixels(xs, ys).clip(0, [WIDTH, HEIGHT]))))

    def add_dots(self, xs: Floats, ys: Floats) -> None:
        points = self._pixels(xs, ys)
        inside = points[((points >= 0) & (points <= [WIDTH, HEIGHT])).all(axis=1)].round().astype(int)
        self.paths.append(("dots", "".join(f"M{x} {y}h0" for x, y in inside.tolist())))


def path_data(points: Floats) -> str:
    return "M" + " ".join(f"{x:.1f} {y:.1f}" for x, y in points.tolist())


def _labelled_ticks(low: float, high: float) -> dict[float, str]:
    ticks = MaxNLocator(4, steps=[1, 2, 5, 10]).tick_values(low, high)
    step, ticks = ticks[1] - ticks[0], ticks[(low <= ticks) & (ticks <= high)] + 0.0
    largest = max(abs(low), abs(high))
    digits = int(np.clip(np.ceil(np.log10(largest / step)) + 1, 5 if 1e-3 < largest < 1e5 else 1, 12))
    return {tick: f"{tick:.{digits}g}".replace("e+0", "e").replace("e-0", "e-") for tick in ticks}


def _column_axis(findings: Findings, column: int, values: Floats) -> Axis:
    """Over the bulk of `values`, so that one outlier does not flatten the chart."""
    observed = findings.sample.values[:, column]
    if findings.binary[column]:
        low, high = float(observed.min()), float(observed.max())
        words = findings.levels.get(findings.names[column], (f"{low:g}", f"{high:g}"))
        return Axis.over(low, high, {low: shortened(words[0], 9), high: shortened(words[1], 9)})
    low, high = np.quantile(values[:: 1 + len(values) // 2000], [0.005, 0.995])
    return Axis.over(low, high) if high > low else Axis.over(values.min(), values.max())


def effect_chart(findings: Findings, edge: Edge, most_dots: int) -> Chart:
    effect, cause = edge.effect, findings.sample.values[:, edge.source]
    x, y = _column_axis(findings, edge.source, cause), _column_axis(findings, edge.target, effect.adjusted)
    chart = Chart(x, y, findings.names[edge.source], findings.names[edge.target])
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(cause))[:most_dots]
    # Two-valued columns are jittered, or all their rows would fall on two lines.
    jitter = findings.binary[[edge.source, edge.target]] * [x.high - x.low, y.high - y.low]
    jittered = np.column_stack([cause[rows], effect.adjusted[rows]]) + jitter * rng.uniform(
        -0.07, 0.07, (len(rows), 2)
    )
    chart.add_dots(*jittered.T)
    chart.add_line(f"curve {effect.sign}", effect.grid, effect.curve)
    return chart


def distribution_charts(findings: Findings) -> list[Chart]:
    """For each column that was generated, its histogram beside that of the observed rows."""
    generated, charts = findings.discovery.generated, []
    for column, name in enumerate(findings.names):
        made = np.empty(0) if generated is None else generated[np.isfinite(generated[:, column]), column]
        if not len(made):
            continue
        observed = findings.sample.values[:, column]
        x = _column_axis(
            findings, column, np.concatenate([observed, made[:: max(1, len(made) // len(observed))]])
        )
        edges = np.linspace(x.low, x.high, _BINS + 1)
        if not findings.binary[column] and not (observed % 1).any():
            # Bins of whole numbers, or counts would alternate between full bins and empty ones.
            edges = np.arange(np.floor(x.low) - 0.5, x.high + 1, np.ceil((x.high - x.low) / _BINS))
        shares = [np.histogram(values, edges)[0] / len(values) for values in (observed, made)]
        chart = Chart(x, Axis(0, 1.05 * max(np.max(shares), 1e-9), {}), name)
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
