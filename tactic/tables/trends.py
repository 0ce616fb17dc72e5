"""Regressors for what time itself does to a series: a smooth trend, and the seasons that its columns show."""

import numpy as np

from tactic.arrays import Floats
from tactic.tables.contrasts import centred_within
from tactic.tables.table import standardise
from tactic.tables.timeline import Timeline

HIGHEST_DEGREE, ROWS_PER_DEGREE = 6, 30
MOST_SEASONS, ROWS_PER_SEASON = 6, 40
"""A season is one sine wave, so a yearly or weekly pattern of another shape takes several."""
FEWEST_STEPS = 16
"""No season is sought in a shorter span of time. The trend can take nearly any shape there."""
OVERSAMPLING = 4
BAND = 16
"""A frequency's power is held against the median of a band of about this many frequencies."""
SURPRISE = 4
"""A season's power must exceed the highest that chance would give by this many nats."""
LONGEST_SPAN = 200_000
"""Seasons are sought on a grid of at most this many points in time."""


def time_basis(values: Floats, timeline: Timeline) -> Floats:
    """Return (n, k) centred regressors: the `trend_basis`, and then the seasons of the (n, d) `values`.

    They are functions of the time alone, so that subjects share them.
    """
    basis, span = trend_basis(timeline), np.ptp(timeline.steps)
    if span < FEWEST_STEPS:
        return basis
    values, position = centred_within(values, timeline.runs), _position(timeline)
    for _ in range(min(MOST_SEASONS, len(values) // ROWS_PER_SEASON)):
        left = standardise(without(basis, values))
        # A season that many columns share is clearest in their leading principal components.
        leading = left @ np.linalg.eigh(left.T @ left)[1][:, -2:]
        frequency = _clearest_frequency(np.column_stack([left, leading]), timeline.steps)
        if frequency is None:
            break
        phase = 2 * np.pi * frequency * timeline.steps
        wave = np.column_stack([np.cos(phase), np.sin(phase)])
        # The second pair lets the wave grow or fade, and makes up for a slight error in its frequency.
        waves = np.column_stack([wave, wave * position[:, None]])
        basis = np.column_stack([basis, waves - waves.mean(axis=0, keepdims=True)])
    return basis


def trend_basis(timeline: Timeline) -> Floats:
    """Return (n, k) centred polynomials of time. More rows allow a higher degree."""
    affordable = min(HIGHEST_DEGREE, len(timeline.steps) // ROWS_PER_DEGREE)
    degree = max(min(affordable, len(np.unique(timeline.steps)) - 1), 1)
    polynomials = np.polynomial.legendre.legvander(_position(timeline), degree)[:, 1:]
    return polynomials - polynomials.mean(axis=0, keepdims=True)


def without(basis: Floats, values: Floats) -> Floats:
    """Return what is left of the (n, d) `values` after regressing them on the (n, k) `basis`."""
    gram = basis.T @ basis + 1e-8 * len(basis) * np.eye(basis.shape[1])
    return values - basis @ np.linalg.solve(gram, basis.T @ values)


def _position(timeline: Timeline) -> Floats:
    """Scale the times to run from -1 to 1."""
    return 2 * (timeline.steps - timeline.steps.min()) / (np.ptp(timeline.steps) or 1) - 1


def _clearest_frequency(values: Floats, steps: Floats) -> float | None:
    """Return the frequency, in cycles a step, that stands out most in some column, if it exceeds chance."""
    spacing = max(float(np.ptp(steps)) / LONGEST_SPAN, 1)
    places = np.round((steps - steps.min()) / spacing).astype(int)
    on_grid = np.stack([np.bincount(places, column) for column in values.T])
    power = np.abs(np.fft.rfft(on_grid, OVERSAMPLING * on_grid.shape[1])) ** 2
    frequencies = np.fft.rfftfreq(OVERSAMPLING * on_grid.shape[1], spacing)

    plain, of_plain = power[:, OVERSAMPLING::OVERSAMPLING], frequencies[OVERSAMPLING::OVERSAMPLING]
    width = min(BAND, len(of_plain))
    used = len(of_plain) // width * width
    centres = of_plain[:used].reshape(-1, width).mean(axis=1)
    medians = np.median(plain[:, :used].reshape(len(plain), -1, width), axis=-1) + 1e-9
    # A season of few cycles fills the first band with its own power, so the next band bounds that one.
    medians[:, 0] = medians[:, :2].min(axis=1)
    # Power is exponentially distributed around a mean of median / log 2, and a median of few is uncertain.
    usual = np.stack([np.interp(frequencies, centres, row) for row in medians]) / np.log(2)
    surprise = width / 2 * np.log1p(power / usual / (width / 2))
    if surprise.max() < np.log(plain.size) + SURPRISE:
        return None
    return float(frequencies[surprise.max(axis=0).argmax()])
