"""How long a study of every method takes, on one core and on two."""

import tempfile
import time

import fuzrulekit as frk

from .report import Report

TABLES = ["iris", "wine", "new_thyroid"]


def timed(**options) -> tuple[float, frk.Study]:
    started = time.perf_counter()
    study = frk.compare(None, TABLES, cv=5, verbose=False, **options)
    return time.perf_counter() - started, study


def main() -> None:
    with Report(__file__, "The speed of a comparison") as report, tempfile.TemporaryDirectory() as folder:
        report.say(
            f"Every method at its defaults, and the baselines, on {', '.join(TABLES)} with five folds. PAES-RCS's "
            "search is compiled beforehand. The time on two cores includes starting the workers and writing a cache."
        )
        frk.compare(frk.PAESRCSClassifier(max_evaluations=100), "iris", cv=2)
        one, study = timed(n_jobs=1)
        two, _ = timed(n_jobs=2, cache=folder)
        cached, _ = timed(n_jobs=2, cache=folder)
        runs = {"one core": one, "two cores": two, "again, from the cache": cached}
        report.table([{"run": name, "seconds": seconds} for name, seconds in runs.items()], 1)
        report.say("The median seconds of one fit:")
        report.table(study.scores("fit_seconds").T)
        report.goal("seconds on two cores", two, under=60)
        report.goal("two cores against one", one / two, at_least=1.6)


if __name__ == "__main__":
    main()
