"""Which jobs a comparison uses, and the check that those which it averages are alike."""

import difflib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from tactic.errors import InputError
from tactic.harness.folders import config_folder
from tactic.tables.names import counted, listed, quoted

NONE = "none"
OF_INSTANCES = ("data", "mechanism", "graph", "noise", "split", "seed", "d", "n")


def is_of_instance(key: str) -> bool:
    """Tell whether a column describes the data, as opposed to the method."""
    return key.partition(".")[0] in OF_INSTANCES


def label(value: Any) -> str:
    """Write a setting as a user would type it."""
    if isinstance(value, tuple):
        return f"[{','.join(map(label, value))}]"
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float):
        return NONE if np.isnan(value) else f"{value:.15g}"
    return NONE if value is None or value is pd.NA else str(value)


def labels(jobs: pd.DataFrame, key: str) -> pd.Series:
    """Return a column as text. A job that did not finish has `d` and `n` only in its settings."""
    column = jobs[key]
    if key in ("d", "n") and f"data.{key}" in jobs:
        column = column.fillna(jobs[f"data.{key}"])
    codes, values = pd.factorize(column, use_na_sentinel=False)
    return pd.Series(np.array([label(value) for value in values], dtype=object)[codes], jobs.index, object)


def series_name(keys: Sequence[str], values: Sequence[str]) -> str:
    """Name a series of a plot by its settings."""
    pairs = zip(keys, values, strict=False)
    return ", ".join(value if key == "method" else f"{key}={value}" for key, value in pairs)


def check_key(jobs: pd.DataFrame, key: str) -> None:
    """Refuse a key that the jobs lack, and suggest one that they have."""
    if key not in jobs:
        longer = [name for name in jobs if name.endswith(f".{key.rpartition('.')[2]}")]
        close = difflib.get_close_matches(key.lower(), jobs.columns, n=1)
        hint = f"did you mean {listed(longer or close, 3)}?" if longer or close else "see load_results"
        raise InputError(f"the jobs have no setting or metric {quoted(key)}; {hint}")


def level(value: Any, levels: Sequence[str], key: str) -> str:
    """Find `value` among the `levels` of `key`, however its number or truth value is spelled."""
    text = label(value)
    spellings = [text, {"null": NONE, "True": "true", "False": "false"}.get(text, text)]
    with suppress(ValueError):
        spellings.append(label(float(text)))
    for spelling in spellings:
        if spelling in levels:
            return spelling
    raise InputError(f"no job has {key}={text}; choose from {listed(sorted(levels), 20)}")


def selected(jobs: pd.DataFrame, where: Mapping[str, Sequence[Any]]) -> pd.DataFrame:
    """Keep the jobs that have one of each key's values. A method without that setting keeps its jobs."""
    kept = pd.Series(True, jobs.index)
    for key, values in where.items():
        column = labels(jobs, key)
        matches = column.isin([level(value, list(column.unique()), key) for value in values])
        if not is_of_instance(key) and is_setting(key):
            matches |= (column == NONE).groupby(jobs["method"], dropna=False).transform("all")
        kept &= matches
    if not kept.any():
        raise InputError(f"no job has all of {describe(where)}")
    return jobs[kept]


def describe(where: Mapping[str, Sequence[Any]]) -> str:
    """Write the conditions as `--where` takes them."""
    return " ".join(f"{key}={','.join(map(label, values))}" for key, values in where.items())


def is_setting(key: str) -> bool:
    """Tell whether a column is something that a job was given, as opposed to something that it found."""
    return key.startswith(("method.", "data.")) or key == "split" or (config_folder() / key).is_dir()


def outdated_note(outdated: pd.DataFrame, by: str) -> str:
    """Say how many jobs are left out as outdated, and of which groups."""
    groups = listed(sorted(labels(outdated, by).unique()))
    return (
        f"Left out: {counted(len(outdated), 'outdated job')} ({by}: {groups}), run before the code changed."
    )


def check_alike(jobs: pd.DataFrame, keys: Sequence[str]) -> None:
    """Refuse jobs that differ in more than their seed, `keys`, and the settings that follow from those.

    The data must also be alike between groups that differ in their method, and the reverse.
    """
    settings = sorted(filter(is_setting, jobs.columns), key=lambda key: (key.count("."), key != "data"))
    codes = pd.DataFrame({key: pd.factorize(jobs[key])[0] for key in settings}, jobs.index)
    codes = codes.loc[:, codes.nunique() > 1]
    of_data, of_method = (
        [key for key in keys if is_of_instance(key)],
        [key for key in keys if not is_of_instance(key)],
    )
    checks = [(of_data, list(filter(is_of_instance, codes))), (of_method, ["method"]), (keys, list(codes))]
    for given, checked in checks:
        groups = [labels(jobs, key) for key in given] or [pd.Series(0, jobs.index)]
        for key in codes.columns.intersection(checked, sort=False):
            differs = codes[key].groupby(groups).transform("nunique") > 1
            if differs.any():
                values = sorted(labels(jobs[differs], key).unique())
                raise InputError(
                    f"the jobs differ in {key} ({listed(values)}): choose with --where {key}={values[0]}, "
                    f"or average over them with --pool {key}"
                )
    repeated = pd.DataFrame({key: labels(jobs, key) for key in [*keys, "seed"]}).duplicated()
    if repeated.any():
        raise InputError(
            f"{counted(repeated.sum(), 'job')} ran again with the same settings but other files or code, "
            f"such as {jobs['key'][repeated].iloc[0]}: sweep into a new store, or average with --pool key"
        )
