"""The Anchors estimator: one anchor on demand, and the anchors of many rows as a rule base."""

from collections.abc import Collection, Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..._utils.columns import Floats, Ints, Label, RowLike, TableLike, as_row
from ..._utils.progress import progress
from ..._utils.randomness import Seed, generator
from ..._utils.settings import require_choice, require_number, require_whole
from ...models.door import Model
from ...rules import Condition, Reasoning, Rule, RuleBase, Term
from .._shared.decisions import with_decisions, with_default
from .._shared.weights import ClassWeight, repeated_rows, row_weights
from ..base import Explainer
from .anchor import Anchor
from .bins import Binning
from .evidence import Found, Question
from .reference import anchor_exp_search
from .sampling import Sampler, meets
from .search import beam_search

FRESH_SAMPLES = 2000


class Anchors(Explainer):
    """Explains one prediction by a crisp rule under which the model nearly always answers the same.

    Numbers are cut at their training quartiles. A missing number reads as the training median, and a missing
    category is a category.

    Parameters
    ----------
    model : fitted classifier or function
    engine : {"fast", "anchor-exp"}, default="fast"
        Our own search, or the authors' package.
    max_conditions : int, default=3
        The length of the longest rule tried.
    n_rows : int, default=50
        How many training rows `fit` explains for `rules_`. With 0 it only prepares for `explain`.
    threshold : float, default=0.95
        The precision that an anchor should reach.
    beam_size : int, default=2
        How many rules of each length are grown further.
    inherit_samples : bool, default=True
        Whether a rule starts with the samples of its parent that meet it, as in anchor-exp. They are patched less,
        so they look more like real rows. With False, the fast engine judges a rule on its own samples alone: a
        stricter test, which fewer anchors pass.
    term_names : dict of str to list of str, optional
        By column, names from low to high. Each takes an equal share of the column's distinct values, in place of
        the quartiles.
    exists_when : dict of str to str, optional
        By column, the flag that must be true for that column to mean anything.
    true_only : list of str, default=()
        Flags that rules may only test for being true.
    random_state : int, Generator or None, default=None
        After `fit`, the same row always gets the same anchor.
    class_weight : "balanced" or dict, optional
        As in scikit-learn. "balanced" makes every class count the same, however rare it is.

    Attributes
    ----------
    anchors_ : list of Anchor
        The anchors of the `n_rows` rows, repeats included.
    rules_ : RuleBase
        The distinct ones. The most precise that matches decides; where none does, the model's most common answer.

    References
    ----------
    Ribeiro et al. (2018), doi:10.1609/aaai.v32i1.11491

    Examples
    --------
    >>> people = pd.DataFrame({"age": range(20, 60), "town": ["Ayr", "Wick"] * 20})
    >>> anchors = Anchors(lambda X: (X["town"] == "Ayr") & (X["age"] > 39), n_rows=0).fit(people)
    >>> anchor = anchors.explain({"age": 25, "town": "Wick"})
    >>> anchor.precision, anchor.coverage, anchor.meets_threshold
    (1.0, 0.5, True)
    """

    def __init__(
        self,
        model: Model | None = None,
        engine: str = "fast",
        max_conditions: int = 3,
        n_rows: int = 50,
        threshold: float = 0.95,
        beam_size: int = 2,
        inherit_samples: bool = True,
        term_names: Mapping[str, Sequence[str]] | None = None,
        exists_when: Mapping[str, str] | None = None,
        true_only: Collection[str] = (),
        random_state: Seed = None,
        *,
        class_weight: ClassWeight = None,
    ) -> None:
        self.model = model
        self.engine = engine
        self.max_conditions = max_conditions
        self.n_rows = n_rows
        self.threshold = threshold
        self.beam_size = beam_size
        self.inherit_samples = inherit_samples
        self.term_names = term_names
        self.exists_when = exists_when
        self.true_only = true_only
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: TableLike, y: ArrayLike | None = None) -> Self:
        """Learn the quartiles, and explain `n_rows` rows. An interrupt keeps the anchors found so far.

        Parameters
        ----------
        X : DataFrame or array of shape (n_rows, n_columns)
        y : ignored

        Returns
        -------
        self
        """
        self._check_settings()
        rng = generator(self.random_state)
        table, oracle = self.prepare(X)
        binning = Binning(table, self.term_names or {}, self.exists_when or {}, self.true_only)
        self._sampler = Sampler(oracle, binning)
        self._seed = int(rng.integers(2**31))
        self.anchors_: list[Anchor] = []
        weights = row_weights(self.class_weight, oracle.target, oracle.answers)
        order = rng.permutation(len(table) if weights is None else repeated_rows(weights))
        rows = _every_class_first(pd.unique(order), oracle.answers)[: self.n_rows]
        known: dict[tuple[bytes, int], Anchor] = {}  # the search sees only a row's bins and its answer
        try:
            with progress(rows, label="Anchors") as steps:
                for row in steps:
                    seen = (self._sampler.bins[row].tobytes(), oracle.answers[row])
                    if seen not in known:
                        known[seen] = self._search(table.values[row], oracle.answers[row])
                    self.anchors_.append(known[seen])
        finally:
            self.rules_ = self._rule_base(len(rows), weights)
        if self.n_rows:
            self.warn_of_ignored_classes(table, oracle.answers)
        return self

    def explain(self, row: RowLike) -> Anchor:
        """The anchor of one row: a Series, a dict, a list of values or a table of one row."""
        oracle = self.oracle_
        self._check_settings()
        frame = oracle.table.like(as_row(row, oracle.table.names))
        values = oracle.table.fill(oracle.table.encode(frame))[0]
        answer = oracle.predict_rows(frame)[0]
        if answer < 0:
            raise ValueError(
                "The model gives this row a class that it gave to no training row, so no sample can agree "
                "with it. Fit on rows that include this class."
            )
        return self._search(values, answer)

    def precisions(self, anchor: Anchor, X: TableLike) -> pd.Series:
        """Three meanings of an anchor's precision: how often the model gives its class on ...

        "search": the samples that the search used; "fresh samples": new ones, drawn under the whole rule;
        "real rows": the rows of `X` that meet the rule (NaN if none does). Give rows that `fit` has not seen.
        """
        oracle = self.oracle_
        if anchor._sampler is not self._sampler:
            raise ValueError("This anchor comes from another fit. Ask the Anchors that made it.")
        answer = oracle.target.classes.index(anchor.rule.conclusion)
        rng = np.random.default_rng([self._seed, 1])
        _, fresh = self._sampler.sample([anchor._found.rule], np.array([FRESH_SAMPLES]), rng)
        real = oracle.predict_rows(X)[self.rules_.with_rules([anchor.rule]).firing(X)[:, 0] > 0]
        shares = [
            anchor.precision,
            np.mean(fresh == answer),
            np.mean(real == answer) if len(real) else np.nan,
        ]
        return pd.Series(shares, index=["search", "fresh samples", "real rows"], name="precision")

    def _check_settings(self) -> None:
        require_choice("engine", self.engine, ["fast", "anchor-exp"])
        require_whole("max_conditions", self.max_conditions, 1, 20)
        require_whole("n_rows", self.n_rows, 0)
        require_number("threshold", self.threshold, 0.5, 1)
        require_whole("beam_size", self.beam_size, 1, 10)
        require_choice("inherit_samples", self.inherit_samples, [True, False])
        if self.engine == "anchor-exp" and (self.term_names or self.exists_when or not self.inherit_samples):
            raise ValueError("term_names, exists_when and inherit_samples=False need engine='fast'.")

    def _search(self, values: Floats, answer: int) -> Anchor:
        sampler = self._sampler
        predicates = sampler.predicates(sampler.binning.to_bins(values[None])[0])
        question = Question(
            predicates, answer, self.threshold, self.max_conditions, self.beam_size, self.inherit_samples
        )
        # No condition can help if each value of the row is new or is in every training row, or if all rows agree.
        if not predicates or (sampler.oracle.answers == answer).all():
            found = Found((), float(np.mean(sampler.oracle.answers == answer)))
        elif self.engine == "fast":
            found = beam_search(sampler, question, np.random.default_rng(self._seed))
        else:
            found = anchor_exp_search(sampler, values, question, self._seed)
        coverage = sampler.coverage(found.rule)
        stats = {"precision": found.precision, "coverage": coverage}
        rule = Rule(sampler.conditions(found.rule), sampler.oracle.target.classes[answer], stats=stats)
        return Anchor(rule, found.precision, coverage, self.threshold, found, sampler)

    def _rule_base(self, wanted: int, weights: Floats | None) -> RuleBase:
        distinct: dict[tuple[frozenset[Condition], Label | Term], Anchor] = {}
        for anchor in self.anchors_:
            distinct.setdefault((frozenset(anchor.rule.conditions), anchor.rule.conclusion), anchor)
        ranked = sorted(distinct.values(), key=lambda anchor: (-anchor.precision, -anchor.coverage))
        if weights is not None:
            ranked.sort(key=lambda anchor: -self._weighted_precision(anchor, weights))
        caveats = []
        if short := sum(not anchor.meets_threshold for anchor in ranked):
            which = "the last " if weights is None else ""
            caveats.append(
                f"Short of the precision threshold {self.threshold:g}: {which}{short} of these anchors."
            )
        if len(self.anchors_) < wanted:
            caveats.append(f"Stopped after {len(self.anchors_)} of {wanted} rows.")
        oracle = self._sampler.oracle
        rules = () if oracle.is_constant else tuple(anchor.rule for anchor in ranked)
        listed = RuleBase(
            tuple(self._sampler.binning.variables),
            rules,
            oracle.target,
            Reasoning("min", "first_match"),
            " ".join(caveats),
        )
        if weights is not None:
            listed = with_default(listed, oracle.table.frame, oracle.answers, weights)
        return with_decisions(listed, oracle.table.frame, oracle.answers)

    def _weighted_precision(self, anchor: Anchor, weights: Floats) -> float:
        """On the training rows that meet it, and one more that disagrees, so that a few rows prove little."""
        oracle = self._sampler.oracle
        inside = meets(self._sampler.bins, anchor._found.rule).all(axis=1)
        agrees = oracle.answers == oracle.target.classes.index(anchor.rule.conclusion)
        return float(weights[inside & agrees].sum() / (weights[inside].sum() + 1))


def bins_of(anchors: Anchors, row: pd.DataFrame) -> bytes:
    """Rows that have the same bins, and the same answer of the model, have the same anchor."""
    table = anchors.oracle_.table
    return anchors._sampler.binning.to_bins(table.fill(table.encode(row))).tobytes()


def _every_class_first(rows: Ints, answers: Ints) -> Ints:
    """The same rows, with one of each class moved to the front, so that a rare class gets an anchor too."""
    firsts = np.sort(np.unique(answers[rows], return_index=True)[1])
    return np.concatenate([rows[firsts], np.delete(rows, firsts)])
