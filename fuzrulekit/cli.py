"""The `fuzrulekit` command."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import __version__


def main(arguments: Sequence[str] | None = None) -> None:
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.command not in ("lab", "present"):
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    try:
        options.run(options, others)
    except (ValueError, OSError) as error:
        sys.exit(f"fuzrulekit {options.command}: {error}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="fuzrulekit", description="Learn and compare readable rules.")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(dest="command", required=True)

    lab = commands.add_parser(
        "lab",
        help="copy the lessons to a folder, never over your work, and open them",
        epilog="Other options go to JupyterLab, written as --port=8899.",
    )
    lab.add_argument("folder", nargs="?", type=Path, default=Path("fuzrulekit-lessons"))
    lab.set_defaults(run=_lab)

    present = commands.add_parser(
        "present",
        help="serve a lesson with live controls and no code",
        epilog="Other options go to Voilà, written as --port=8899.",
    )
    present.add_argument("lesson", help="a number such as 07, a name such as fuzred, or a notebook's path")
    present.set_defaults(run=_present)
    return parser


def _lab(options: argparse.Namespace, others: list[str]) -> None:
    from .course.launch import open_lab

    open_lab(options.folder, others)


def _present(options: argparse.Namespace, others: list[str]) -> None:
    from .course.launch import present

    present(options.lesson, others)
