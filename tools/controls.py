"""Move the controls of the panels in this kernel. Running a notebook alone never calls their callbacks."""

import itertools
import time
from typing import Any

import ipywidgets as ipw

from fuzrulekit.widgets.panel import Panel


def other_values(control: ipw.Widget) -> list[Any]:
    """Both ends of a control's range and its middle, less its present value."""
    if isinstance(control, ipw.Checkbox | ipw.ToggleButton):
        values = [False, True]
    elif isinstance(control, ipw.SelectMultiple):
        options = control._options_values
        values = [options[:2], options[-2:]]
    elif hasattr(control, "options"):
        options = control._options_values
        values = (
            [options[index] for index in sorted({0, len(options) // 2, len(options) - 1})] if options else []
        )
    elif hasattr(control, "max"):
        middle = control.min + control.step * round((control.max - control.min) / 2 / control.step)
        values = list(dict.fromkeys([control.min, middle, control.max]))
    else:
        values = []
    return [value for value in values if value != control.value]


def move_every_control() -> list[dict[str, Any]]:
    """Set each control to other values and back, and record what each move did."""
    moves = []
    for number, panel in enumerate(list(Panel.live), start=1):
        for name, control in panel.controls.items():
            start = panel.values
            for value in other_values(control):
                before, started = panel.body.value, time.perf_counter()
                control.value = value
                moves.append(
                    {
                        "panel": number,
                        "control": name,
                        "refit": panel.refits(name),
                        "seconds": time.perf_counter() - started,
                        "changed": panel.body.value != before,
                        "error": repr(panel.error) if panel.error else "",
                    }
                )
            for other, value in {name: start[name], **start}.items():
                panel.controls[other].value = value
    return moves


def faulty_controls() -> list[str]:
    """Move every control, and name those that raised an error or never changed their view."""
    moves = move_every_control()
    if not moves:
        return ["there is no control to move"]
    responded = {(move["panel"], move["control"]) for move in moves if move["changed"]}
    return [
        f"panel {move['panel']}, {move['control']}: {move['error'] or 'changes nothing'}"
        for move in moves
        if move["error"] or (move["panel"], move["control"]) not in responded
    ]


def wear_a_slider(moves: int) -> None:
    """Move the first slider that only redraws (or else the first control) back and forth."""
    controls = [(panel.refits(name), c) for panel in Panel.live for name, c in panel.controls.items()]
    _, control = min(controls, key=lambda entry: (entry[0], "Slider" not in type(entry[1]).__name__))
    for value in itertools.islice(itertools.cycle([*other_values(control), control.value]), moves):
        control.value = value
