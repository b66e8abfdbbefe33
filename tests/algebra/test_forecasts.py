"""Long work is announced before it begins, and quick work is not."""

import warnings

import pytest
import sympy
from flint import fmpq

from benchmarks.forecasts import block, ones
from exactchain import InputWarning, TimeLimitError
from exactchain._time_limit import time_limited
from exactchain.algebra.powers._arithmetic import Floats
from exactchain.algebra.powers._powers import Powers
from exactchain.algebra.solve._berkowitz import Berkowitz
from exactchain.algebra.solve._linear import System, solve_densely, warn_if_slow_to_solve
from exactchain.algebra.values._field import Field
from exactchain.algebra.values._precision import EXACT, Precision

ONE_SYMBOL = Field((sympy.Symbol("a"),))


@pytest.fixture(autouse=True)
def _a_warning_stops_the_work():
    with warnings.catch_warnings():
        warnings.simplefilter("error", InputWarning)
        yield


def test_long_exact_answers_are_announced_unless_digits_are_asked_for():
    rows, blocks = block(2_000, 200), [range(2_000)]
    warn_if_slow_to_solve(Field(), rows, blocks, Precision(12))
    with pytest.raises(InputWarning, match="`digits=`"):
        warn_if_slow_to_solve(Field(), rows, blocks, EXACT)


def test_a_large_symbolic_class_is_announced():
    with pytest.raises(InputWarning, match="`values=`"):
        Berkowitz(ONE_SYMBOL, block(300, 8, ONE_SYMBOL)).solve([ONE_SYMBOL.one] * 300)


def test_long_weights_are_announced_only_where_many_states_have_them():
    field = Field(symbols := sympy.symbols("a b c d"))
    weight = field.scalar(sum(symbols) ** 10)
    rows = [{i: weight / (i + 1), i + 1: 1 - weight / (i + 1)} for i in range(8)]
    warn_if_slow_to_solve(field, rows, [[7], [6]], EXACT)
    with pytest.raises(InputWarning, match="long weights"):
        warn_if_slow_to_solve(field, rows, [[i] for i in reversed(range(8))], EXACT)


def test_many_steps_of_a_large_chain_are_announced():
    floats = Floats()
    with pytest.raises(InputWarning, match="2,000 states"):
        Powers(floats, block(2_000, 3)).apply(floats.vector([fmpq(1)] * 2_000), 10**9)


def test_a_call_that_cannot_be_interrupted_does_not_begin_past_the_time_limit():
    rows = block(600, 200)
    with pytest.raises(TimeLimitError, match="would take about"), time_limited(10):
        solve_densely(rows, ones(600))


def test_quick_work_is_not_announced():
    rows = block(100, 8)
    warn_if_slow_to_solve(Field(), rows, [range(100)], EXACT)
    assert System(Field(), rows).solve(ones(100)) == solve_densely(rows, ones(100))
    assert all(System(ONE_SYMBOL, block(16, 8, ONE_SYMBOL)).solve([ONE_SYMBOL.one] * 16))
