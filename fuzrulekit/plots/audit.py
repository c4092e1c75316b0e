"""A picture of an audit."""

import numpy as np

from ..analysis.audit import SHOWN_RULES, Audit, rule_name
from .chart import GREY, PALE, Chart
from .rules import short

WRONG = "#D55E00"


def audit_chart(audit: Audit) -> Chart:
    """The rows that the worst rules decide and get wrong, beside each class's recall."""
    worst = audit.per_rule[audit.per_rule["decided"] > 0].head(SHOWN_RULES)
    per_class = audit.per_class.dropna(subset="recall")
    alt = "The rows that each of the worst rules decides, and how many of them it gets wrong."
    alt += "" if per_class.empty else " Beside it, the share of each class that the rules find."
    chart = Chart(alt, height=1.0 + 0.28 * max(len(worst), min(len(per_class), 20), 3))
    ax, *others = chart.subplots(1, 1 if per_class.empty else 2, squeeze=False)[0]
    places = np.arange(len(worst))
    ax.barh(places, worst["wrong"], color=WRONG)
    bars = ax.barh(places, worst["right"], left=worst["wrong"], color=PALE)
    ax.bar_label(
        bars, [f"{row.wrong:,} of {row.decided:,}" for row in worst.itertuples()], padding=4, fontsize=9
    )
    ax.set_yticks(places, map(rule_name, worst.index))
    ax.set(
        xlabel="rows wrong, of those decided",
        xlim=(0, 1.5 * worst["decided"].max()),
        ylim=(len(worst) - 0.5, -0.5),
    )
    for ax in others:
        bars = ax.barh(range(len(per_class)), per_class["recall"], color=GREY)
        ax.bar_label(
            bars,
            [f"{row.recall:.0%} of {row.rows:,}" for row in per_class.itertuples()],
            padding=4,
            fontsize=9,
        )
        ax.set_yticks(range(len(per_class)), [short(str(label), 16) for label in per_class.index])
        ax.set(xlabel="recall", xlim=(0, 1.5), xticks=[0, 0.5, 1], ylim=(len(per_class) - 0.5, -0.5))
    return chart
