"""Anchors: the three precisions on several tables, with and without inherited samples."""

import pandas as pd

import fuzrulekit as frk

from .report import Report

TABLES = ["spambase", "breast_cancer", "wine", "new_thyroid", "penguins", "house_votes", "german_credit"]
N_ROWS = 15


def main() -> None:
    lines = []
    for table in TABLES:
        X_train, X_test, y_train, _ = frk.load_dataset(table).split()
        model = frk.train_black_box(X_train, y_train)
        for inherit in (True, False):
            anchors = frk.Anchors(model, n_rows=N_ROWS, inherit_samples=inherit, random_state=0).fit(X_train)
            each = pd.DataFrame(
                {
                    "meets threshold": float(a.meets_threshold),
                    "coverage": a.coverage,
                    **anchors.precisions(a, X_test),
                }
                for a in anchors.anchors_
            )
            lines.append({"table": table, "inherit_samples": inherit, **each.mean()})
    with Report(__file__, "Anchors: three meanings of precision") as report:
        report.say(
            f"Means over the anchors of {N_ROWS} training rows, from the fast engine with at most 3 conditions. "
            "The last three columns are precisions: on the search's own samples, on fresh samples under the rule, "
            "and on the held-out rows that meet it."
        )
        report.table(lines)


if __name__ == "__main__":
    main()
