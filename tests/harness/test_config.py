
import hydra
import pytest

from tactic.errors import InputError
from tactic.harness.composing import parse_override
from tactic.harness.config import build_data, build_method, compose, config_folder, group_options, resolved
from tactic.harness.overrides import quoted
from tactic.harness.parts import build

GROUPS = [path.name for path in sorted(config_folder().iterdir()) if path.is_dir()]
OPTIONS = {group: group_options(group) for group in GROUPS}
NEEDS = {"data=cases": ["data.path=cases", "data.name=mine"], "seed_method=file": ["seed_method.path=a.csv"]}


@pytest.mark.parametrize("turn", range(max(map(len, OPTIONS.values()))))
def test_every_option_composes_and_builds(turn):
    """Composing is slow, so each config tries one option of every group."""
    chosen = {group: options[turn] for group, options in OPTIONS.items() if turn < len(options)}
    choices = [f"{'+' * (group == 'pretrain')}{group}={option}" for group, option in chosen.items()]
    cfg = compose([*choices, *(needed for choice in choices for needed in NEEDS.get(choice, ()))])
    assert callable(build_method(cfg)) and callable(build_data(cfg))
    for group in (group for group in chosen if "_target_" in cfg[group]):
        assert import_path(cfg[group]["_target_"]).endswith(type(build(resolved(cfg, group), group)).__name__)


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


def test_options_outside_the_package_are_found_and_never_cached(tmp_path):
    (tmp_path / "method").mkdir()
    for alpha in (0.1, 0.2):
        (tmp_path / "method/mine.yaml").write_text(f"defaults: [pc, _self_]\nalpha: {alpha}")
        assert build_method(compose([f"hydra.searchpath=[file://{tmp_path}]", "method=mine"])).alpha == alpha


def test_composing_works_inside_another_hydra_application(tmp_path, monkeypatch):
    monkeypatch.setenv("TACTIC_CACHE_DIR", str(tmp_path))
    (tmp_path / "theirs.yaml").write_text("answer: 42")
    with hydra.initialize_config_dir(str(tmp_path), version_base="1.3"):
        assert compose(["seed=3"]).seed == 3
        assert hydra.compose("theirs").answer == 42
