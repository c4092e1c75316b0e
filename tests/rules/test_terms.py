from math import inf, nan

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.mixture import GaussianMixture

from fuzrulekit.rules import (
    Categories,
    Gaussian,
    Interval,
    MixturePosterior,
    Sigmoid,
    Trapezoid,
    Triangle,
    triangles,
)
from tests.rules.examples import SHAPES

X = [-inf, 0, 1, 2, 5, 6, inf, nan]
pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (Triangle("", 0, 2, 6), [0, 0, 0.5, 1, 0.25, 0, 0, nan]),
        (Triangle("", -inf, 2, 6), [1, 1, 1, 1, 0.25, 0, 0, nan]),
        (Triangle("", 2, 2, 6), [0, 0, 0, 1, 0.25, 0, 0, nan]),
        (Trapezoid("", 0, 2, 5, 7), [0, 0, 0.5, 1, 1, 0.5, 0, nan]),
        (Trapezoid("", 0, 4, inf, inf), [0, 0, 0.25, 0.5, 1, 1, 1, nan]),
        (Gaussian("", 2, 1), [0, 0.135335, 0.606531, 1, 0.011109, 0.000335, 0, nan]),
        (Sigmoid("", 1, -1), [1, 0.731059, 0.5, 0.268941, 0.017986, 0.006693, 0, nan]),
        (
            MixturePosterior("", 0, (0, 2), (0.5, 0.5), 1),
            [1, 0.880797, 0.5, 0.119203, 0.000335, 0.000045, 0, nan],
        ),
        (Interval("", 1, 5), [0, 0, 0, 1, 1, 0, 0, nan]),
        (Interval("", 1, 5, "left"), [0, 0, 1, 1, 0, 0, 0, nan]),
        (Interval("", high=1), [1, 1, 1, 0, 0, 0, 0, nan]),
        (Categories("", (1, None)), [0, 0, 1, 0, 0, 0, 0, 1]),
    ],
)
def test_memberships_worked_by_hand(term, expected):
    np.testing.assert_allclose(term.membership(X), expected, atol=1e-6)


def test_every_spelling_of_a_gap_is_the_missing_category():
    assert Categories.of(None).membership(["a", None, nan, pd.NA]).tolist() == [0, 1, 1, 1]
    assert Categories.of("a").membership(["a", None, nan, pd.NA]).tolist() == [1, 0, 0, 0]


def test_the_mixture_posterior_is_scikit_learns():
    x = np.random.default_rng(0).gamma(1, 2, (300, 1))
    mixture = GaussianMixture(3, covariance_type="tied", random_state=0).fit(x)
    width = np.sqrt(mixture.covariances_.item())
    ours = [
        MixturePosterior("", k, mixture.means_.ravel(), mixture.weights_, width).membership(x[:, 0])
        for k in range(3)
    ]
    np.testing.assert_allclose(np.transpose(ours), mixture.predict_proba(x), atol=1e-9)


@pytest.mark.parametrize("term", SHAPES[:7], ids=lambda term: term.name)
def test_a_span_ends_where_the_membership_is_a_half(term):
    ends = [end for end in term.span if np.isfinite(end)]
    assert ends
    assert term.membership(ends) == pytest.approx(0.5)


def test_a_component_that_never_leads_has_no_span():
    assert MixturePosterior("", 1, (0, 0.1, 0.2), (0.45, 0.1, 0.45), 1).span is None


@given(st.sampled_from(SHAPES), st.floats(allow_nan=False))
def test_memberships_stay_between_0_and_1(term, x):
    assert 0 <= term.membership([x])[0] <= 1


@given(st.lists(st.integers(-999, 999), min_size=1, max_size=9, unique=True), st.floats(-2000, 2000))
def test_triangles_sum_to_1(peaks, x):
    assert sum(term.membership(x) for term in triangles(sorted(peaks))) == pytest.approx(1)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Triangle("Odd", 3, 2, 4),
        lambda: Triangle("Odd", 0, nan, 4),
        lambda: Trapezoid("Odd", 0, inf, inf, inf),
        lambda: Gaussian("Odd", 0, 0),
        lambda: Sigmoid("Odd", 0, 0),
        lambda: MixturePosterior("Odd", 2, (0, 1), (0.5, 0.5), 1),
        lambda: Interval("Odd", 2, 2),
        lambda: Categories("Odd", "red"),
    ],
)
def test_an_impossible_shape_is_refused_by_name(make):
    with pytest.raises(ValueError, match="'Odd' needs"):
        make()
