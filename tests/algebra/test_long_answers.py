"""The lattice and the shared reduction to lowest terms, against FLINT's own arithmetic."""

import pickle
import random

import pytest
from flint import fmpq, fmpz

from exactchain import Chain, analyze_chain
from exactchain.algebra.solve import _lifting
from exactchain.algebra.solve._denominators import Lattice
from exactchain.algebra.solve._linear import solve_densely
from exactchain.algebra.values._field import Field
from exactchain.algebra.values._long_fractions import LongFractions
from tests.algebra.test_solver import block


def search(numerators, denominator, draw):
    """The lattice's first guess from digits with errors, and the places that it took."""
    lattice = Lattice(len(numerators))
    for places in range(300, 10_000, 170):
        numbers = [(x << places) // denominator + draw.randint(-31, 31) for x in numerators]
        if guess := lattice.denominator_near(list(map(fmpz, numbers)), places):
            return guess, places
    return None, None


@pytest.mark.parametrize("count", range(1, 9))
def test_more_fractions_need_fewer_digits(count):
    draw, denominator = random.Random(count), 2**2_203 - 1  # A prime.
    numerators = [draw.getrandbits(3_000) - 2**2_999 for _ in range(count)]
    guess, places = search(numerators, denominator, draw)
    assert guess == denominator
    assert places < 2_203 * (1 + 1 / count) + 250


def test_fractions_that_follow_from_others_do_no_harm():
    draw, denominator = random.Random(0), 2**2_203 - 1
    x, y = draw.getrandbits(2_200), draw.getrandbits(2_200)
    numerators = [x, y, x + denominator, 3 * denominator, x - 7 * y]
    assert search(numerators, denominator, draw)[0] == denominator


@pytest.mark.parametrize("seed", range(6))
def test_long_answers_agree_with_the_dense_solver(seed):
    rows, constants = block(seed, 30 + 10 * seed, 10**60)
    if seed % 2:
        rows[0] = {1: fmpq(1)}
    lifting = _lifting.Lifting(rows)
    for _ in range(2):  # The second solve starts from the denominator of the first.
        found = lifting.solve(constants)
        assert isinstance(found, LongFractions)
        constants = solve_densely(rows, constants)
        assert list(found) == constants


@pytest.mark.parametrize("seed", range(6))
def test_means_are_in_lowest_terms_whatever_has_been_read(seed):
    draw = random.Random(seed)
    factors = [2, 2, 3, 7, 2**61 - 1, 2**89 - 1]
    denominator = fmpz(84 * factors[-1] * factors[-2] * draw.getrandbits(200))
    numerators = [fmpz(draw.choice(factors) * draw.randint(-(10**9), 10**9)) for _ in range(150)]
    numerators[seed] = denominator * seed
    plain, places = [fmpq(i, 3) for i in range(200)], draw.sample(range(200), 150)
    vector = LongFractions(dict(enumerate(numerators)), denominator, [None] * 150)
    assert vector[-1] == fmpq(numerators[-1], denominator)
    vector = vector.placed(places, plain)
    for place, x in zip(places, numerators, strict=True):
        plain[place] = fmpq(x, denominator)
    for i in range(200):
        several = {j: fmpq(1, draw.randint(1, 3)) for j in draw.sample(range(200), i % 4)}
        for weights in {i: fmpq(1)}, several:
            mean, expected = vector.mean(weights), Field().dot(weights, plain)
            assert (mean.p, mean.q) == (expected.p, expected.q)
        assert vector[7 * i % 200] == plain[7 * i % 200]
    assert vector[3:9] == plain[3:9]


@pytest.mark.parametrize("has_trap", [False, True])
def test_a_chain_with_long_answers_is_analysed_as_any_other(has_trap, monkeypatch):
    draw, size = random.Random(0), 70
    rows = {"goal": {"goal": 1}, "trap": {"trap": 1}}
    for i in range(size):
        ends = [(i + 1) % size, *draw.sample(range(size), 6), "goal"]
        rows[i] = {j: draw.getrandbits(70) for j in ends}
    if has_trap:
        rows[0]["trap"] = 2**70

    def answers():
        chain = Chain(rows, rescale=True)
        for key in "success", "expected_steps", "expected_steps_given_success":
            found = analyze_chain(chain, "goal", only=key)
            yield getattr(pickle.loads(pickle.dumps(found)), key)

    quick = list(answers())
    monkeypatch.setattr(_lifting, "_LONG_BITS", 10**9)
    assert quick == list(answers())
