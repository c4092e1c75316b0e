"""Move the controls of the panels in this kernel. Running a notebook alone never calls their callbacks."""

import itertools
import time
from collections.abc import Sequence
from typing import Any

import ipywidgets as ipw

from fuzrulekit.widgets.panel import Panel

ENDS, ENDS_AND_MIDDLE = (0, 1), (0, 0.5, 1)


def other_values(control: ipw.Widget, places: Sequence[float] = ENDS_AND_MIDDLE) -> list[Any]:
    """The values at these shares of a control's range, less its present value."""
    if isinstance(control, ipw.Checkbox | ipw.ToggleButton):
        values = [False, True]
    elif isinstance(control, ipw.SelectMultiple):
        options = control._options_values
        values = [options[:2], options[-2:]]
    elif hasattr(control, "options"):
        options = control._options_values
        indices = {min(int(place * len(options)), len(options) - 1) for place in places}
        values = [options[index] for index in sorted(indices)] if options else []
    elif hasattr(control, "max"):
        steps = (round(place * (control.max - control.min) / control.step) for place in places)
        values = list(dict.fromkeys(min(control.min + control.step * n, control.max) for n in steps))
    else:
        values = []
    return [value for value in values if value != control.value]


def move_every_control(places: Sequence[float] = ENDS_AND_MIDDLE) -> list[dict[str, Any]]:
    """Set each control to other values and back, and record what each move did."""
    moves = []
    for number, panel in enumerate(list(Panel.live), start=1):
        for name, control in panel.controls.items():
            start = panel.values
            for value in other_values(control, places):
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
    """Move every control to its ends, and name those that raised an error or never changed their view."""
    moves = move_every_control(ENDS)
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
