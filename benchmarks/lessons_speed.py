"""How quickly the lessons run and their controls answer."""

import ast
import json
import subprocess
import sys

import nbformat
import pandas as pd

from tools.lessons import SOURCES, read_source, run

from .report import Report, seconds

WEAR = 200
MEASURE = f"""
import json, resource, time, tools.controls
ran = time.perf_counter() - _started
moves = tools.controls.move_every_control()
tools.controls.wear_a_slider({WEAR})
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
json.dumps([ran, moves, peak / 1e6])
"""


def measure(source) -> tuple[dict, pd.DataFrame]:
    notebook = read_source(source)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import time; _started = time.perf_counter()"))
    output = run(notebook, last_cell=MEASURE).cells[-1].outputs[-1]
    ran, moves, peak = json.loads(ast.literal_eval(output.data["text/plain"]))
    moves = pd.DataFrame(moves).assign(lesson=source.stem, ms=lambda table: 1000 * table["seconds"])
    row = {"lesson": source.stem, "run, s": ran, "controls": len(moves.groupby(["panel", "control"]))}
    for kind, times in (("redraw", moves["ms"][~moves["refit"]]), ("refit", moves["ms"][moves["refit"]])):
        row |= {f"{kind}: median, ms": times.median(), f"{kind}: worst, ms": times.max()}
    print(f"{source.stem} is measured.", flush=True)
    return row | {"peak memory, MB": peak}, moves


def import_seconds(code: str) -> float:
    return seconds(lambda: subprocess.run([sys.executable, "-c", code], check=True))


def main() -> None:
    with Report(__file__, "How quickly the lessons respond") as report:
        report.say(
            "Each lesson runs in a new kernel. Every control of every panel is then set to both ends and the middle "
            "of its range, and each move is timed in the kernel, up to the finished picture. A control that refits "
            f"shows a busy sign. Memory is the kernel's peak after {WEAR} more moves of one slider."
        )
        rows, moves = zip(*map(measure, SOURCES), strict=True)
        lessons, moves = pd.DataFrame(rows), pd.concat(moves)
        report.table(lessons, digits=0)
        report.say("The slowest controls of each kind:")
        worst = moves.groupby(["refit", "lesson", "panel", "control"], as_index=False)["ms"].max()
        report.table(
            worst.sort_values(["refit", "ms"], ascending=[True, False]).groupby("refit").head(5), digits=0
        )

        ours = import_seconds("import fuzrulekit as frk; frk.FuzRED, frk.Anchors, frk.load_dataset")
        theirs = import_seconds("import sklearn, pandas")
        report.say(
            f"Starting Python and importing fuzrulekit with FuzRED, Anchors and the tables takes {ours:.2f} s, "
            f"against {theirs:.2f} s for scikit-learn and pandas alone."
        )
        report.goal("worst redraw, ms", lessons["redraw: worst, ms"].max(), under=300)
        report.goal("worst refit, ms", lessons["refit: worst, ms"].max(), under=2000)
        report.goal("slowest lesson, s", lessons["run, s"].max(), under=60)
        report.goal("largest kernel, MB", lessons["peak memory, MB"].max(), under=1000)


if __name__ == "__main__":
    main()
