"""A check in plain words."""

from collections import Counter
from itertools import groupby

from tactic.effects.checks import verdicts
from tactic.effects.checks.independence import Dependence
from tactic.effects.checks.review import Review
from tactic.effects.checks.shifts import Shift
from tactic.effects.checks.unexplained import TRIFLE
from tactic.tables.names import counted, listed, quoted

_MOST_LINES = 8


def headline(review: Review) -> str:
    """Say whether the graph is rejected, and on what grounds."""
    implied = counted(review.implications.pairs, "independence")
    lags = "" if review.max_lag is None else f" at lags up to {review.max_lag}"
    if review.rejected:
        grounds = (
            [f"{len(review.violations):,} of the {implied} that it implies{lags}"]
            if review.violations
            else []
        )
        if review.unexplained_shifts:
            grounds.append(f"what it implies of {counted(len(review.unexplained_shifts), 'shift')}")
        return f"The graph is rejected at 5%: the table contradicts {' and '.join(grounds)}."
    if not any(test.tested for test in review.implications.tests):
        return "The graph is not rejected, but only because it implies nothing that this table can test."
    trifles = f", but for {review.trifles:,} with a strength under {TRIFLE}" if review.trifles else ""
    return (
        f"The graph is not rejected at 5%: the table agrees with the {implied} that it implies{lags}"
        f"{trifles}. Other graphs may fit as well."
    )


def p_value_text(p_value: float) -> str:
    """Write a p-value to two digits, and no more exactly than a large-sample test warrants."""
    return "< 0.0001" if p_value < 1e-4 else f"{p_value:.2g}"


def describe_check(review: Review) -> str:
    """Give the verdict, the strongest violations, the doubtful edges and the shifts as lines of text."""
    lines = [headline(review)]
    if review.violations:
        lines.append("Unexplained dependences, each a missing or reversed edge or a hidden common cause:")
        lines += _some([_violation(review, violation) for violation in review.violations])
    counts = Counter(edge.verdict for edge in review.edges)
    tally = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in verdicts.MEANINGS if counts[verdict])
    lines.append(f"{counted(len(review.edges), 'edge')}{': ' if tally else ''}{tally}.")
    for verdict in ("reversed", "unseen", "undecided"):
        if edges := listed((_edge(review, one) for one in review.edges if one.verdict == verdict), 5):
            lines.append(f"  {verdict.capitalize()} ({verdicts.MEANINGS[verdict]}): {edges}.")
    if review.shifts:
        lines.append(f"Shifts against {quoted(review.shifts[0].reference)}, in standard deviations:")
        by_environment = groupby(review.shifts, lambda shift: shift.environment)
        lines += _some(
            [
                f"{quoted(label)}: {listed(_shift(review, one) for one in shifts)}"
                for label, shifts in by_environment
            ]
        )
    for shift in review.unexplained_shifts[:_MOST_LINES]:
        column = quoted(review.names[shift.column])
        lines.append(f"The graph cannot explain why {quoted(shift.environment)} shifts {column}.")
    return "\n".join(lines)


def _edge(review: Review, edge: verdicts.EdgeVerdict) -> str:
    lag = f" at lag {edge.link.lag}" if edge.stated_lag else ""
    return f"{quoted(review.names[edge.link.a])} -> {quoted(review.names[edge.link.b])}{lag}"


def _violation(review: Review, found: Dependence) -> str:
    a, b, *given = (quoted(review.names[column]) for column in (found.a, found.b, *found.given))
    if review.max_lag is not None:
        b += f" {counted(found.lag, 'step')} later" if found.lag else " in the same step"
    condition = f", given {listed(given, 5)}" if given else ""
    p_value = p_value_text(found.p_value)
    return (
        f"{a} and {b}{condition} (strength {found.strength:.2f}, p {'' if '<' in p_value else '= '}{p_value})"
    )


def _shift(review: Review, shift: Shift) -> str:
    size = "" if shift.difference is None else f" {shift.difference:+.1f}"
    return f"{quoted(review.names[shift.column])}{size} ({shift.explanation})"


def _some(lines: list[str]) -> list[str]:
    more = [f"and {len(lines) - _MOST_LINES:,} more"] if len(lines) > _MOST_LINES else []
    return [f"  {line}" for line in lines[:_MOST_LINES] + more]
