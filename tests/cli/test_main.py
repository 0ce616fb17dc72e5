import subprocess
import sys

from tactic.cli.main import main


def test_help_imports_nothing_heavy():
    code = "import sys; from tactic.cli.main import main; main(['--help']); print(*sys.modules)"
    *usage, modules = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert any("discover" in line for line in usage)
    assert not {"numpy", "pandas", "jax", "hydra", "omegaconf", "wandb", "rich"} & set(modules.split())


def test_a_missing_or_unknown_command_exits_with_two(capsys):
    assert main([]) == 2 and "usage" in capsys.readouterr().err
    assert main(["find"]) == 2
    assert capsys.readouterr().err.startswith("tactic: error: unknown command 'find'; choose from discover")


def test_version(capsys):
    assert main(["--version"]) == 0 and capsys.readouterr().out.split()[1][0].isdigit()
