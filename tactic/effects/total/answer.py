"""Everything that is known about one effect: what its sentences, page and figures are made from."""

from dataclasses import dataclass

from tactic.arrays import Floats, Ints
from tactic.effects.total.doubts import Doubt
from tactic.effects.total.levels import Population
from tactic.effects.total.mixture import Interval
from tactic.effects.total.question import Question, Setting


@dataclass(frozen=True)
class Contrast:
    """The effect of setting the cause to `end` in place of the question's start, in the outcome's units."""

    end: Setting
    population: Population
    """Whose effect it is. It differs from the question's if that one cannot be estimated."""
    effect: Interval
    """Over all the drawn graphs, including those in which the outcome comes first."""
    if_first: Interval
    """Over the graphs in which the cause comes first."""
    unadjusted: Interval
    experimental: Interval | None = None
    """From the rows in which the cause was acted on, if there are enough."""
    contradicted: bool = False
    """Whether the experiment contradicts the estimate from all the rows."""
    from_experiment: bool = False
    """Whether `effect` is the experimental one, because it is narrower or contradicts the other."""
    comparable_share: float = 1.0
    """The share of the rows asked about that could have had either value."""


@dataclass(frozen=True, eq=False)
class Curve:
    """The effect of each of some values of a cause that is a number, against the question's start."""

    values: Floats
    effect: Floats
    """(values, 3): the estimate and the two ends of its interval."""
    if_first: Floats
    unadjusted: Floats
    """(values,), like `if_first`."""


@dataclass(frozen=True, eq=False)
class Response:
    """The outcome of a series at each step from 0, if the cause is changed in step 0 and held there."""

    effects: Floats
    """(ends, steps, 3): the estimate and the two ends of its interval."""
    settles: bool
    """Whether it has a value in the end. If not, the contrasts hold the value at the last step."""
    wandering: tuple[int, ...] = ()
    """The columns that may be random walks, among the outcome and those that pass the change on."""
    step: float = 1.0
    unit: str = "step"
    """The length of a step, and the singular of its unit."""

    @property
    def last_step(self) -> int:
        """The last step that is shown."""
        return self.effects.shape[1] - 1


@dataclass(frozen=True, eq=False)
class Answer:
    """The answer to a question, and what it rests on. Columns are numbered as in the whole table."""

    question: Question
    names: tuple[str, ...]
    outcome_levels: tuple[str, ...]
    """The labels behind the outcome's 0, 1, ..., if it is measured in such steps."""
    contrasts: tuple[Contrast, ...]
    """One for each of the question's ends. Doubts and robustness are about the first."""
    curve: Curve | None
    chance_first: float
    order_known: bool
    columns: Ints
    """The cause, the outcome, and the other columns that were considered."""
    adjusted_shares: Floats
    """For each of `columns`, the share of the graphs with the cause first that adjust for it."""
    adjusted: tuple[int, ...]
    consequences: tuple[int, ...]
    """Both are those of the typical graph with the cause first."""
    edge_shares: Floats
    """(columns, columns): the share of those graphs that hold each edge."""
    doubts: tuple[Doubt, ...]
    robustness: float
    cause_values: Floats
    """The cause in each row that was used."""
    notes: tuple[str, ...]
    """Which rows and columns were left out, and what was filled in."""
    cautions: tuple[str, ...] = ()
    """What the estimate could not allow for."""
    acted_on_rows: int = 0
    confounded: float | None = None
    """The method's probability that the cause and the outcome have a hidden common cause."""
    response: Response | None = None
    """The steps of a series."""
