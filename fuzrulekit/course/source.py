"""The code that really runs, shown in a lesson."""

import inspect
import textwrap
from typing import Any

from IPython.display import Markdown


def show_source(*objects: Any) -> Markdown:
    """The source of functions or classes, highlighted.

    >>> show_source(show_source).data.splitlines()[1]
    'def show_source(*objects: Any) -> Markdown:'
    """
    code = "\n\n".join(textwrap.dedent(inspect.getsource(item)) for item in objects)
    return Markdown(f"````python\n{code}````")
