"""The order that a category's labels show by themselves: usual scales, ranges of numbers, yes and no."""

import re
from collections.abc import Iterator, Sequence

_VERY = "(very|much|strongly|extremely|completely|totally|highly)"
_SLIGHTLY = "(somewhat|slightly|mildly|fairly|rather)"
_MIDDLE = "neutral|neither( .*)?|undecided|no change|(about the )?same|unchanged"
_POLES = (
    ("disagree", "agree"),
    ("(dis|un)satisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("oppose", "support"),
    ("negative", "positive"),
    ("worse", "better"),
    ("difficult|hard", "easy"),
)
_ONE_SIDED = (
    "none|no|zero < very low < low < medium|med|mid|middle|moderate|normal|average|intermediate < high "
    "< very high",
    "none|no|absent|normal < minimal|trace < mild|slight|light < moderate < severe|heavy < very severe "
    "< critical|extreme",
    "never < almost never|very rarely < rarely|seldom < occasionally < sometimes < often|frequently "
    "< very often|usually|most of the time < almost always < always",
    "never < yearly|annually < monthly < weekly < daily|every day",
    "not at all( .*)? < (slightly|a little)( .*)? < (somewhat|moderately)( .*)? < quite( .*)? "
    "< very( .*)?|a lot < extremely( .*)?",
    "terrible|very (poor|bad) < poor|bad < fair|average|ok|okay|neutral < good < very good < excellent",
    "xs|tiny|very small < s|small < m|medium < l|large|big < xl|very large|extra large < xxl",
    "child < young|youth < adult|middle aged < old|elderly|senior",
    "none < primary < secondary < tertiary",
    "underweight < normal( weight)? < overweight < obese",
    " < ".join(f"(stage |grade )?{numeral}" for numeral in ("i", "ii", "iii", "iv", "v")),
)
_HIGH = re.compile(r"y(es)?|t(rue)?|on|high|present|pos(itive)?|\+|case|treated|ja|oui").fullmatch
_LOW = re.compile(r"no?|false|off|low|absent|neg(ative)?|-|none|control|placebo").fullmatch
is_no_answer = re.compile(
    r"(?i)(i )?(do ?n.?t|do not) know|not (sure|applicable|answered)|unsure|unknown|no (answer|opinion)|"
    r"prefer not to (say|answer)|refused|missing|[-.\u2013]+"
).fullmatch

_NUMBER = r"(?<![\d.\]])(?:(?<![\w%] )(?<![\w%])-)?(?:\d+(?:,\d{3})*(?:\.\d+)?(?:e[+-]?\d+)?|inf\b)"
_BELOW = re.compile(r"<|\u2264|under|below|less|fewer|up to|at most|younger").search
_ABOVE = re.compile(r">|\u2265|\+|over|above|more|at least|older").search
_RANGE_WORDS = re.compile(
    r"[\W_]|\b(to|or|and|under|below|less|fewer|than|up|at|most|least|over|above|more|older|younger|st|nd|rd|th)\b"
)


def _scales() -> Iterator[list[str]]:
    """A pattern for each step of each scale."""

    def steps(pole: str) -> list[str]:
        return [f"{_SLIGHTLY} ({pole})|({pole}) {_SLIGHTLY}", pole, f"{_VERY} ({pole})|({pole}) {_VERY}"]

    yield from (scale.split(" < ") for scale in _ONE_SIDED)
    yield from ([*reversed(steps(low)), _MIDDLE, *steps(high)] for low, high in _POLES)


def scale_order(labels: Sequence[str]) -> list[str] | None:
    """Sort the labels from low to high, if they are steps of a usual scale or ranges of one quantity."""
    # A survey's export may number its answers: `1 - Strongly disagree`.
    keys = [" ".join(re.sub(r"^\(?\d+\W+(?=[a-z])|[_-]", " ", label.casefold()).split()) for label in labels]
    for scale in _scales():
        steps = [next((at for at, step in enumerate(scale) if re.fullmatch(step, key)), -1) for key in keys]
        if min(steps) >= 0 and len(set(steps)) == len(labels):
            return [label for _, label in sorted(zip(steps, labels, strict=True))]
    return number_order(labels) if _are_ranges([label.casefold() for label in labels]) else None


def _are_ranges(texts: list[str]) -> bool:
    """Each is a number or two with at most one unit, and some are more than a number, which may be a code."""
    rests = {_RANGE_WORDS.sub("", re.sub(_NUMBER, " ", text.replace("_", " "))) for text in texts}
    starts = all(re.match(r"[\W_]*(\d|inf)", text) or _BELOW(text) or _ABOVE(text) for text in texts)
    codes = all(re.fullmatch(_NUMBER, text) for text in texts)
    return starts and not codes and len({rest.removesuffix("s") for rest in rests} - {""}) <= 1


def number_order(labels: Sequence[str]) -> list[str] | None:
    """Sort the labels by the first number in each, if that tells them all apart: `<5`, `5-12`, `12+`."""
    places = {}
    for label in labels:
        text = label.casefold().replace(",", ";") if label.startswith(("(", "[")) else label.casefold()
        if not (numbers := re.findall(_NUMBER, text)):
            return None
        side = -1 if _BELOW(text) and len(numbers) == 1 else 1 if _ABOVE(text) or len(numbers) > 1 else 0
        places[float(numbers[0].replace(",", "")), side] = label
    return [places[place] for place in sorted(places)] if len(places) == len(labels) else None


def is_yes_or_no(label: str) -> bool:
    """Say whether a label is one side of a usual pair, such as yes and no, or case and control."""
    return bool(_HIGH(label.casefold()) or _LOW(label.casefold()))


def pair_order(labels: Sequence[str]) -> list[str]:
    """Put yes, true or the like last of two labels. Otherwise they stay as they are."""
    return sorted(labels, key=lambda label: bool(_HIGH(label.casefold())) - bool(_LOW(label.casefold())))
