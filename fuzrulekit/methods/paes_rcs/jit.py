"""How the search is compiled."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(function: Callable[..., Any], **options: Any) -> Any:
    """Compile on first use, and keep the result on disk where any folder allows it."""
    options.update(error_model="numpy", nogil=True)
    try:
        return numba.njit(function, cache=True, **options)
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return numba.njit(function, **options)


def vectorised(function: Callable[..., Any]) -> Any:
    """The same, free to reorder sums and to assume finite numbers, so that a step takes several rows."""
    return compiled(function, fastmath={"reassoc", "nnan", "ninf", "nsz"})


def helper(function: Callable[..., Any]) -> Any:
    """A function that only compiled code calls. Having no way in from Python makes it quicker to compile."""
    options: dict[str, Any] = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return numba.njit(function, **options)
