"""Every enclosure has the digits that were asked for, or a note that says it has not."""

import random
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from flint import fmpq

from exactchain import (
    Chain,
    Enclosure,
    Family,
    LearningSystem,
    analyze,
    analyze_chain,
    compare,
    evolve,
    export,
    load_family,
    make_atlas,
)
from exactchain.algebra.powers import _balls
from exactchain.algebra.spectral import _perron
from exactchain.algebra.spectral._gelfand import second_modulus
from exactchain.algebra.values._shortfall import shortfall
from exactchain.markov._chain import kernel_of
from exactchain.markov.spectrum import _rate
from exactchain.markov.time import _risk

FAMILY = load_family("gibson-wexler")
NOISY = LearningSystem(FAMILY, "L1", noise="1/100")


def assert_encloses(enclosure, truth, digits):
    assert enclosure.upper - enclosure.lower <= enclosure.lower / 10**digits
    assert enclosure.lower <= sympy.Float(truth, 80) <= enclosure.upper


def walk(size, up, closed):
    """A lazy walk with a drift. Unless closed, its two ends absorb it."""
    rows = [[Fraction(0)] * size for _ in range(size)]
    for i, row in enumerate(rows):
        if not closed and i in (0, size - 1):
            row[i] = 1
        else:
            row[i] += Fraction(1, 2)
            row[min(i + 1, size - 1)] += up / 2
            row[max(i - 1, 0)] += (1 - up) / 2
    return Chain(rows)


@pytest.mark.parametrize(
    ("size", "closed", "digits"), [(120, False, 12), (200, False, 40), (40, True, 20)]
)
def test_the_rate_of_a_walk_with_a_drift(size, closed, digits, monkeypatch):
    monkeypatch.setattr(_rate, "polynomial_seconds", lambda _: float("inf"))
    found = analyze_chain(walk(size, Fraction(9, 10), closed), only="rate", digits=digits)
    truth = (1 + sympy.Rational(3, 5) * sympy.cos(sympy.pi / (size if closed else size - 1))) / 2
    assert_encloses(found.rate, truth.evalf(80), digits)
    assert not found.notes


@pytest.mark.parametrize("size", [120, 150, 200])
def test_a_long_closed_walk_gets_its_digits_from_the_polynomial(size, monkeypatch):
    monkeypatch.delattr(_rate, "second_modulus")
    found = analyze_chain(walk(size, Fraction(9, 10), closed=True), only="rate", digits=40)
    truth = (1 + sympy.Rational(3, 5) * sympy.cos(sympy.pi / size)) / 2
    assert_encloses(found.rate, truth.evalf(80), 40)
    assert not found.notes


@pytest.mark.parametrize("seed", range(12))
def test_squaring_agrees_with_the_polynomial(seed):
    draw = random.Random(seed)
    size = draw.randint(3, 9)
    weights = np.array([[draw.choice([0, 0, 1, 7]) for _ in range(size)] for _ in range(size)])
    weights += np.roll(np.eye(size, dtype=int), 1, axis=1) * draw.choice([1, 50])
    weights[0, 0] += 1
    kernel = kernel_of(Chain([[Fraction(x, sum(row)) for x in row] for row in weights.tolist()]))
    by_polynomial = _rate.rate(kernel, 60)
    assert_encloses(second_modulus(kernel.rows, 25, fmpq(0)), by_polynomial.lower, 25)


def test_squaring_needs_no_basis_of_eigenvectors():
    ladder = [["5/8", "3/8", 0], ["1/8", "1/2", "3/8"], ["1/8", 0, "7/8"]]
    chain = Chain(ladder)
    assert not sympy.Matrix(ladder).is_diagonalizable()
    assert_encloses(second_modulus(kernel_of(chain).rows, 15, fmpq(0)), sympy.S.Half, 15)


def test_a_wide_rate_says_so(monkeypatch):
    wide = Enclosure(sympy.Rational("0.7991"), sympy.Rational("0.7992"))
    monkeypatch.setattr(_perron, "perron_root", lambda *_: wide)
    found = analyze_chain(walk(40, Fraction(9, 10), closed=False), only="rate")
    assert found.notes == {"rate": "fewer digits are proved than were asked for: 3 of 12"}
    assert "Imprecise (rate): fewer digits" in export(found)


@pytest.mark.parametrize("seconds_per_product", [0, 1e-3], ids=["squares", "steps"])
def test_probabilities_after_many_examples(seconds_per_product, monkeypatch):
    monkeypatch.setattr(_balls, "_SECONDS_PER_DENSE_PRODUCT", seconds_per_product)
    monkeypatch.setattr("exactchain.markov.time._time.exact_power", lambda *_: None)
    system = LearningSystem(FAMILY, "L1", start="L3")
    found = analyze(system, only="curve", examples=900, digits=40)
    monkeypatch.undo()
    assert not found.notes
    assert shortfall([found.curve, found.after_examples], 40) is None
    for grammar, share in analyze(system, only="success", examples=900).after_examples.items():
        assert share == found.after_examples[grammar] == 0 or share in found.after_examples[grammar]
    last = max(found.curve)
    assert analyze(system, only="success", examples=last).after_examples["L1"] in found.curve[last]


def test_powers_that_would_take_too_long_say_so(monkeypatch):
    monkeypatch.setattr(_balls, "_AFFORDABLE_SECONDS", 0)
    found = analyze(NOISY, only="curve", examples=10**6, digits=30)
    assert set(found.notes) == {"curve", "after_examples"}
    assert "Imprecise (" in export(found)


def test_a_vanishing_probability_is_only_bounded():
    found = analyze(LearningSystem(FAMILY, "L1"), only="success", examples=10**9, digits=8)
    assert found.notes["after_examples"].endswith("below 1e-300 is only bounded")
    family = Family.from_languages({"0": ["a", "c"], "1": ["c"]})
    found = evolve(family, "0", examples=5_000, generations=1)
    assert "Imprecise (generations)" in export(found)


def test_every_answer_has_its_digits_and_text_shows_them(tmp_path):
    found = analyze(NOISY, only="all", examples=10**7, digits=25)
    assert not any("digits" in note for note in found.notes.values())
    exact = analyze(NOISY, only="limit").overall["limit"]
    leading = mpmath.nstr(exact.evalf(40), 40)[:24]
    results = [
        found,
        compare({"noisy": NOISY}, only=["limit"], digits=25),
        make_atlas(FAMILY, tmp_path, targets=["L1"], noise="1/100", digits=25),
    ]
    assert all(leading in export(result) for result in results)
    chain = Chain([["1/3", "2/3"], ["1/2", "1/2"]])
    assert "0.42857142857142857142" in export(analyze_chain(chain, digits=20))
    evolution = evolve(FAMILY, "L1", examples=3, generations=1, digits=20)
    assert str(evolution.first_generation["L1"].evalf(30))[:19] in export(evolution)


@pytest.mark.parametrize("places", [25, 60])
def test_the_sample_complexity_of_a_very_rare_step(places):
    chain = Chain([[f"1-1e-{places}", f"1e-{places}"], [0, 1]])
    with mpmath.workdps(200):
        truth = int(mpmath.ceil(-mpmath.log(20) / mpmath.log1p(-(mpmath.mpf(10) ** -places))))
    assert analyze_chain(chain, "2", only="sample_complexity").sample_complexity == truth


def test_an_undecided_sample_complexity_gives_its_reason(monkeypatch):
    monkeypatch.setattr(_risk, "_FIXED_POINT_BITS", 64)
    found = analyze_chain(Chain([["1-1e-25", "1e-25"], [0, 1]]), "2", only="sample_complexity")
    assert found.notes["sample_complexity"].startswith("rounding errors swamp p(m) by m = ")
