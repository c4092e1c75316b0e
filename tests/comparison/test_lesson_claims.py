"""Lesson 10 works out whether each claim of its guide holds. In the saved lesson, all must."""

import nbformat

from tools.lessons import saved_path, source_of


def test_every_claim_of_the_guide_holds():
    cells = nbformat.read(saved_path(source_of("10")), as_version=4).cells
    (cell,) = (cell for cell in cells if "claims = {" in cell.source)
    verdicts = [line.split()[-1] for line in cell.outputs[-1].data["text/plain"].splitlines()[1:]]
    assert set(verdicts) == {"True"}
