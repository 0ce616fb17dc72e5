"""The report's small charts, as SVG paths and ticks for its template."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.ticker import MaxNLocator

from tactic.arrays import Floats, Ints
from tactic.effects.labelled_levels import LabelledLevels
from tactic.outputs.drawing.labels import short_names, shortened
from tactic.outputs.edge import Edge
from tactic.outputs.findings import Findings

WIDTH, HEIGHT = 210, 130
_AXIS_LETTERS, _LEVEL_LETTERS, _LEGEND_LETTERS = 36, 12, 24
_BINS = 20
_MOST_LAG_MARKS = 6
_LEAST_STRENGTH = 0.1
"""A chart of lags reaches at least this far from 0, so that noise does not look large."""
_TRACE_POINTS = 200
_TRACE_CHAINS = 12
_TICKS = MaxNLocator(5, steps=[1, 2, 5, 10])


@dataclass(frozen=True)
class Axis:
    """The range of one side of a chart, and the words at its ticks."""

    low: float
    high: float
    marks: dict[float, str]
    slanted: bool = False
    """Whether the marks' words are too long to stand side by side."""

    @classmethod
    def over(cls, low: float, high: float, padding: float = 0.04) -> "Axis":
        """Make an axis of numbers that reaches a little beyond `low` and `high`."""
        pad = padding * (high - low) if high > low else max(abs(low), 1.0) / 2
        return cls(low - pad, high + pad, _labelled_ticks(low - pad, high + pad))

    def share(self, values: Floats) -> Floats:
        """Say how far along the axis each value lies, from 0 to 1."""
        return (values - self.low) / (self.high - self.low)

    def ticks(self, length: float) -> list[tuple[float, str]]:
        """List each tick's place on an axis of this many pixels, with its words."""
        places = self.share(np.array(list(self.marks))) * length
        return list(zip(places.round(1).tolist(), self.marks.values(), strict=True))


@dataclass
class Chart:
    """Two axes and the SVG paths between them."""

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
        """Draw a line of the CSS class `style`, and fill it with any colour that is given."""
        self.paths.append((style, path_data(self._pixels(xs, ys).clip(0, [WIDTH, HEIGHT])), fill))

    def add_dots(self, xs: Floats, ys: Floats) -> None:
        """Draw dots from left to right, so that their order says nothing about the table's rows."""
        points = self._pixels(xs, ys)
        inside = points[((points >= 0) & (points <= [WIDTH, HEIGHT])).all(axis=1)].round().astype(int)
        inside = inside[np.lexsort(inside.T[::-1])]
        self.paths.append(("dots", "M%d %dh0" * len(inside) % tuple(inside.ravel().tolist()), ""))


def path_data(points: Floats) -> str:
    """Spell the line through (points, 2) as the data of an SVG path."""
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
    marks = {float(place): label for place, label in enumerate(short_names(levels.labels, letters))}
    return Axis(-0.5, count - 0.5, marks, slanted)


def effect_chart(findings: Findings, edge: Edge, titles: tuple[str, str], most_dots: int) -> Chart | None:
    """Draw the target against the cause: as dots and a curve, or as the stacked shares of its levels."""
    effect, cause, target = edge.effect, findings.levels[edge.source], findings.levels[edge.target]
    if not len(effect.causes):
        return None
    values = effect.causes
    x, grid = (
        (_level_axis(cause), cause.places(effect.grid)) if cause else (_number_axis(values), effect.grid)
    )
    if target:
        x = x if cause else Axis.over(grid[0], grid[-1], padding=0)
        shown = shortened(target.labels[1], _LEVEL_LETTERS + 1) if len(target.labels) == 2 else None
        y_title = titles[1] if shown is None else f"share of {shown}"
        chart = Chart(x, Axis(0, 1, {0: "0%", 0.5: "50%", 1: "100%"}), titles[0], y_title)
        _add_shares(chart, grid, effect.curves, target, bars=cause is not None)
        return chart
    # Each chart draws its own rows and jitter, and from sorted rows, so that neither can join it to another.
    chart, rng = Chart(x, _number_axis(effect.adjusted), *titles), np.random.default_rng(edge.pair)
    dots = rng.permutation(np.lexsort([effect.adjusted, values]))[:most_dots]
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
    """Stack the levels with the highest, such as "yes", on the ground, so that a rising effect rises."""
    tops, count = shares[:, ::-1].cumsum(axis=1)[:, ::-1], len(levels.labels)
    if levels.ordered:
        colours = colormaps["Blues"](np.linspace(0.2, 0.85, count))
    else:
        colours = colormaps["Set2" if count <= 8 else "tab20"](np.arange(count) % 20)
    if bars:
        grid, tops = _bars(grid, tops)
    # Each level is filled from the ground up, and the later ones are painted over it.
    for label, top, colour in zip(short_names(levels.labels, _LEGEND_LETTERS), tops.T, colours, strict=True):
        chart.add_line("share", np.pad(grid, 1, "edge"), np.pad(top, 1), to_hex(colour))
        chart.legend.append((label, to_hex(colour)))


def lag_chart(findings: Findings, edge: Edge) -> Chart | None:
    """Draw a bar for the edge's signed strength at each lag, and mark the likeliest."""
    delays, units = findings.discovery.delays, findings.time_units
    if delays is None or not (strengths := np.nan_to_num(delays.strengths[edge.pair])).any():
        return None
    lags = np.arange(len(strengths))
    marks = {float(lag): units.number(lag) for lag in lags[:: -(-len(lags) // _MOST_LAG_MARKS)].tolist()}
    y = Axis.over(min(strengths.min(), -_LEAST_STRENGTH), max(strengths.max(), _LEAST_STRENGTH))
    chart = Chart(Axis(-0.5, len(lags) - 0.5, marks), y, f"delay in {units.plural}", "partial correlation")
    for style, shown in (("lag", lags != edge.lag), ("lag likeliest", lags == edge.lag)):
        if shown.any():
            xs, ys = _bars(lags[shown], strengths[shown, None])
            chart.add_line(style, xs, ys[:, 0])
    return chart


def _bars(places: Floats | Ints, heights: Floats) -> tuple[Floats, Floats]:
    """Give the x and y of an outline around (places, k) rows of bars, which returns to 0 between them."""
    corners = heights[:, None] * np.array([0, 1, 1, 0])[:, None]
    return (places[:, None] + [-0.42, -0.42, 0.42, 0.42]).ravel(), corners.reshape(-1, heights.shape[1])


def distribution_charts(findings: Findings, columns: Ints, titles: Sequence[str]) -> list[Chart]:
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
        chart = Chart(x, Axis(0, 1.05 * max(np.max(shares), 1e-9), {}), titles[column])
        for style, share in zip(("observed", "generated"), shares, strict=True):
            chart.add_line(style, np.repeat(edges, 2), np.pad(np.repeat(share, 2), 1))
        charts.append(chart)
    return charts


def trace_charts(findings: Findings) -> list[Chart]:
    """Draw each series that the method recorded by step, such as its score or its loss."""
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
