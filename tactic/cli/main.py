"""Dispatch to a command. Nothing heavy is imported until one is chosen."""

import sys
from collections.abc import Sequence
from importlib import import_module

from tactic.collector import collect_seldom
from tactic.errors import InputError

COMMANDS = {
    "discover": "find the causal graph behind a table",
    "effect": "estimate what changing one column does to another",
    "check": "test your own graph against a table",
    "run": "run a method on a benchmark instance, or sweep over many",
    "compare": "compare the jobs of a sweep: a table with paired intervals, and a plot",
    "reproduce": "run the paper's experiments or your own, and build their tables and figures",
    "report": "build those tables and figures from stored results",
    "pretrain": "train a network on simulations",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command that the first argument names, and return its exit code."""
    command, *arguments = list(sys.argv[1:] if argv is None else argv) or [""]
    if command in ("-h", "--help"):
        print(_usage())
        return 0
    if command == "--version":
        from importlib.metadata import version

        print(f"tactic {version('tactic-scl')}")
        return 0
    if not command:
        print(_usage(), file=sys.stderr)
        return 2
    collect_seldom()
    try:
        if command in ("-sc", "--shell-completion"):
            from tactic.cli.completion import complete

            return complete([command, *arguments], COMMANDS)
        if command not in COMMANDS:
            raise InputError(f"unknown command {command!r}; choose from {', '.join(COMMANDS)}")
        return import_module(f"tactic.cli.{command}").main(arguments)
    except InputError as error:
        print(f"tactic: error: {' '.join(str(error).splitlines())}", file=sys.stderr)
        return 2
    except MemoryError:
        print("tactic: error: out of memory; use fewer rows or columns, or a larger machine", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("tactic: interrupted", file=sys.stderr)
        return 130


def _usage() -> str:
    commands = "\n".join(f"  {name:<11}{summary}" for name, summary in COMMANDS.items())
    return (
        "usage: tactic [--help] [--version] COMMAND [arguments]\n\n"
        f"commands:\n{commands}\n\n"
        "`tactic COMMAND --help` describes one command."
    )
