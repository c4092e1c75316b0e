"""Partitions and the fuzzy tree, by hand and against slow, direct versions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import entropy

import fuzrulekit as frk
from fuzrulekit.methods.paes_rcs.partitions import (
    _best_middle_core,
    equal_frequency_cores,
    mdl_cores,
    uniform_cores,
)
from fuzrulekit.rules import triangles


def test_cores_by_hand():
    values = np.array([0.0, 1, 2, 3, 100])
    assert uniform_cores(values, 3).tolist() == [0, 50, 100]
    assert equal_frequency_cores(values, 3).tolist() == [0, 2, 100]


@pytest.mark.parametrize("cores", [uniform_cores, equal_frequency_cores])
def test_a_column_never_has_more_terms_than_values(cores):
    assert cores(np.full(9, 4.0), 5).tolist() == [4]
    assert cores(np.array([0.0, 1] * 9), 5).tolist() == [0, 1]


def test_ties_do_not_use_up_the_equal_frequency_cores():
    assert equal_frequency_cores(np.array([0.0] * 96 + [1, 2, 3, 900]), 3).tolist() == [0, 2, 900]


def term_counts(x, classes, cores):
    return np.array([term.membership(x) @ classes for term in triangles(cores)])


def mean_entropy(counts):
    return counts.sum(axis=1) @ entropy(counts, base=2, axis=1) / counts.sum()


@settings(max_examples=25, deadline=None)
@given(st.integers(0, 10_000))
def test_running_sums_give_the_same_core_gain_and_bound_as_the_definitions(seed):
    rng = np.random.default_rng(seed)
    x, classes = np.sort(rng.normal(size=30)), np.eye(3)[rng.permutation(30) % 3]
    h2 = mean_entropy(term_counts(x, classes, x[[0, -1]]))
    options = {core: term_counts(x, classes, [x[0], core, x[-1]]) for core in x[3:-2]}
    core = min(options, key=lambda core: mean_entropy(options[core]))
    spread = (options[core] > 0).sum(axis=1) @ entropy(options[core], base=2, axis=1)
    bound = (np.log2(29) + np.log2(3**3 - 2) - 3 * h2 + spread) / 30
    expected = core, h2 - mean_entropy(options[core]), bound
    assert _best_middle_core(x, classes, x, min_side=2) == pytest.approx(expected, abs=1e-6)


def test_mdl_finds_a_band_ignores_noise_and_obeys_its_cap():
    x = np.linspace(0, 1, 401)
    band = np.eye(2)[(abs(x - 0.5) < 0.15).astype(int)]
    assert mdl_cores(x, band, 3) == pytest.approx([0, 0.5, 1], abs=0.01)
    assert len(mdl_cores(x, band, 4)) == 4 < len(mdl_cores(x, band, None))
    assert len(mdl_cores(x, np.eye(2)[np.arange(401) % 2], None)) == 1


def test_a_stump_by_hand():
    model = frk.FuzzyTreeClassifier("uniform", 2).fit({"x": [0, 1, 3, 4]}, list("aabb"))
    root, low, high = model.tree_.nodes
    assert [low.counts.tolist(), high.counts.tolist()] == [[1.75, 0.25], [0.25, 1.75]]
    assert root.gain == pytest.approx(1 - entropy([7, 1], base=2))
    assert model.predict_proba({"x": [1]})[0] == pytest.approx([0.6875, 0.3125])


def test_categories_split_by_value_and_a_gap_is_one_of_them():
    X = {"town": ["Pisa", "Rome", None] * 4}
    rules = frk.FuzzyTreeClassifier().fit(X, list("abc") * 4).rules_
    assert [(rule.conditions[0].term.name, rule.conclusion) for rule in rules] == [
        ("Pisa", "a"),
        ("Rome", "b"),
        ("missing", "c"),
    ]


@pytest.mark.parametrize("partition", ["mdl", "uniform", "equal_frequency"])
def test_the_leaves_share_out_every_row_and_use_a_column_once(partition):
    data = frk.load_dataset("penguins")
    model = frk.FuzzyTreeClassifier(partition, max_depth=3).fit(data.X, data.y)
    firing = model.rules_.firing(data.X)
    assert firing.sum(axis=1) == pytest.approx(1)
    assert firing.sum(axis=0) == pytest.approx([leaf.counts.sum() for leaf in model.tree_.leaves])
    for rule in model.rules_:
        assert len({condition.variable.name for condition in rule.conditions}) == len(rule.conditions) <= 3
    assert model.score(data.X, data.y) > 0.95


def test_the_root_splits_without_gain_so_exclusive_or_is_learned():
    X, y = {"a": [0, 0, 1, 1] * 3, "b": [0, 1, 0, 1] * 3}, [0, 1, 1, 0] * 3
    assert frk.FuzzyTreeClassifier().fit(X, y).predict(X).tolist() == y


def test_constant_columns_give_one_rule_for_the_largest_class():
    model = frk.FuzzyTreeClassifier().fit({"x": [4.0] * 3}, list("abb"))
    assert (len(model.rules_), model.predict({"x": [9]}).tolist()) == (1, ["b"])
