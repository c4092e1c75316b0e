"""The one progress bar: a widget in a notebook, text in a terminal, and nothing for a short job."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm


def progress(
    steps: Iterable[object] | None = None, *, label: str, total: int | None = None, show: bool = True
) -> "tqdm":
    """A tqdm bar that appears after two seconds. ``TQDM_DISABLE=1`` turns every bar off."""
    from tqdm.auto import tqdm

    # tqdm reads that variable itself, but its notebook bar then overrules it.
    hidden = not show or os.environ.get("TQDM_DISABLE", "") not in ("", "0")
    # Each update has the browser paint the page, on a core that the job could use.
    return tqdm(steps, desc=label, total=total, delay=2, mininterval=0.5, leave=False, disable=hidden)
