import json
import re

import hydra
import pytest

from tactic.errors import InputError
from tactic.harness.config import build_data, build_method, compose, config_folder, group_options, resolved
from tactic.harness.overrides import parse_override, quoted
from tactic.harness.parts import build

GROUPS = [path.name for path in sorted(config_folder().iterdir()) if path.is_dir()]
OPTIONS = {group: group_options(group) for group in GROUPS if group not in ("experiment", "hydra")}
NEEDS = {"data=cases": ["data.path=cases", "data.name=mine"], "seed_method=file": ["seed_method.path=a.csv"]}


def holds_its_settings(part, settings):
    """Tell whether `part` is of the class that Hydra imports, with the values of the YAML file."""
    if isinstance(settings, list):
        return len(part) == len(settings) and all(map(holds_its_settings, part, settings))
    if not isinstance(settings, dict) or "_target_" not in settings:
        return json.dumps(part, default=str) == json.dumps(settings) or part == settings
    given = {key: value for key, value in settings.items() if key != "_target_"}
    return type(part) is hydra.utils.get_class(settings["_target_"]) and all(
        holds_its_settings(getattr(part, key), value) for key, value in given.items()
    )


@pytest.mark.parametrize("turn", range(max(map(len, OPTIONS.values()))))
def test_every_option_builds_the_class_that_hydra_imports_with_its_settings(turn):
    """Composing is slow, so each config tries one option of every group."""
    chosen = {group: options[turn] for group, options in OPTIONS.items() if turn < len(options)}
    choices = [f"{'+' * (group == 'pretrain')}{group}={option}" for group, option in chosen.items()]
    cfg = compose([*choices, *(needed for choice in choices for needed in NEEDS.get(choice, ()))])
    assert callable(build_method(cfg)) and callable(build_data(cfg))
    for group in (group for group in chosen if "_target_" in cfg[group]):
        settings = resolved(cfg, group)
        assert holds_its_settings(build(settings, group), settings), f"{group}={chosen[group]}"


def test_hydra_can_import_every_target_in_the_config_folder():
    texts = [path.read_text() for path in config_folder().rglob("*.yaml")]
    targets = {target for text in texts for target in re.findall(r"_target_: ([\w.]+)", text)}
    assert len(targets) > 70 and all(hydra.utils.get_class(target) for target in targets)


@pytest.mark.parametrize("preset", group_options("experiment"))
def test_a_preset_builds_and_differs_from_the_default(preset):
    assert build_method(compose([f"+experiment={preset}"])) != build_method(compose(["method=tactic"]))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("method=magic", "method has no option 'magic'; choose from .*pc"),
        ("data.size=3", "unknown setting 'data.size'"),
        ("data.d=ten", "data.d must be a whole number, not 'ten'"),
        ("data.d=true", "data.d must be a whole number"),
        ("data.d=1", "at least 2"),
        ("data.variant=odd", "one of raw, standardised, internally_standardised"),
        ("mechanism.length_scale=[1]", "a list of 2 values"),
        ("data=sachs data.edges=18", "one of 17, 19"),
        ("method=pc method.alpha=nan", "must be a number"),
        ("method=pc method.alpha=2", "between 0 and 1"),
        ("method=pc +method.beta=2", "unexpected keyword argument 'beta'"),
        ("method=pc method._target_=tactic.nothing.Here", "cannot load"),
        ("method=tactic seed_method=file", "needs a value"),
        ("résultats", "cannot read the override"),
        ("seed=0,1", "only `tactic run -m`"),
    ],
)
def test_a_bad_setting_gets_one_line_that_names_it(overrides, message):
    with pytest.raises(InputError, match=message) as caught:
        cfg = compose(overrides.split())
        build_data(cfg), build_method(cfg)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize("name", ["résultats", "~/结果", "runs (old)", "O'Brien & é", "a=b#1", r"C:\é\x"])
def test_any_name_is_a_value_without_quotes(name):
    assert compose([f"store={name}"]).store == name


def test_unusual_text_keeps_the_structure_around_it():
    cfg = compose(["+a=[é, 'x,y',1]", "+b={c:é,d:2}", "study=${split}/é"])
    assert (cfg.a, cfg.b, cfg.study) == (["é", "x,y", 1], {"c": "é", "d": 2}, "test/é")


@pytest.mark.parametrize("text", ["", "null", "a'b", "a\\'b\\", "\\\\x\\\\", '"é" ,\n'])
def test_hydra_reads_quoted_text_as_it_was(text):
    assert parse_override(f"a={quoted(text)}").value() == text


def test_options_outside_the_package_are_found_as_they_are_now(tmp_path):
    (tmp_path / "method").mkdir()
    for alpha in (0.1, 0.2):
        (tmp_path / "method/mine.yaml").write_text(f"defaults: [pc, _self_]\nalpha: {alpha}")
        assert build_method(compose([f"hydra.searchpath=[file://{tmp_path}]", "method=mine"])).alpha == alpha


def test_composing_works_inside_another_hydra_application(tmp_path):
    (tmp_path / "theirs.yaml").write_text("answer: 42")
    with hydra.initialize_config_dir(str(tmp_path), version_base="1.3"):
        assert compose(["seed=3"]).seed == 3
        assert hydra.compose("theirs").answer == 42
