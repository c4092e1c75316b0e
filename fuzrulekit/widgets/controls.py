"""The controls of a panel. One marked `refit=True` shows a busy sign, and waits for the slider's release."""

from collections.abc import Iterable, Mapping
from typing import Any

import ipywidgets as ipw

REFIT_CLASS = "frk-refit"


def slider(
    label: str,
    low: float,
    high: float,
    value: float,
    step: float = 1,
    *,
    refit: bool = False,
    digits: int = 2,
) -> ipw.Widget:
    """Whole numbers if `low`, `high` and `step` are all ints; otherwise shown with `digits` decimals."""
    settings = {"min": low, "max": high, "value": value, "step": step, "continuous_update": not refit}
    if all(isinstance(number, int) for number in (low, high, step)):
        return _styled(ipw.IntSlider(**settings), label, refit)
    return _styled(ipw.FloatSlider(readout_format=f".{digits}f", **settings), label, refit)


def steps(label: str, options: Iterable[Any], value: Any, *, refit: bool = False) -> ipw.Widget:
    """A slider over listed values. A mapping gives each value's text."""
    control = ipw.SelectionSlider(options=_listed(options), value=value, continuous_update=not refit)
    return _styled(control, label, refit)


def choice(label: str, options: Iterable[Any], value: Any = None, *, refit: bool = False) -> ipw.Widget:
    """A menu, set to `value` or to its first option. A mapping gives each value's text."""
    control = ipw.Dropdown(options=_listed(options))
    if value is not None:
        control.value = value
    return _styled(control, label, refit)


def switch(label: str, value: bool = False, *, refit: bool = False) -> ipw.Widget:
    return _styled(ipw.Checkbox(value=value, indent=False), label, refit)


def set_range(control: ipw.Widget, low: float, high: float, value: float, step: float | None = None) -> None:
    """Give a slider a new range, wherever it lies from the old one."""
    control.max = max(control.max, high)
    control.min, control.max, control.value = low, high, value
    if step is not None:
        control.step = step


def _listed(options: Iterable[Any]) -> list[Any]:
    return list(options.items() if isinstance(options, Mapping) else options)


def _styled(control: ipw.Widget, label: str, refit: bool) -> ipw.Widget:
    control.description = label
    control.style.description_width = "initial"
    control.layout.width = "410px"
    control.layout.margin = "2px 24px 2px 0"
    control.layout.max_width = "100%"
    if refit:
        control.add_class(REFIT_CLASS)
    return control
