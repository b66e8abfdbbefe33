"""Every method against the plainest one, and whole chains against sympy and Storm."""

import json
import pickle
import random

import pytest
import sympy
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.cube import cube
from exactchain import Chain, analyze_chain, load_chain, read_value, save
from exactchain.algebra.solve._berkowitz import Berkowitz
from exactchain.algebra.solve._cutset import cutset
from exactchain.algebra.solve._elimination import Elimination, elimination_order
from exactchain.algebra.solve._lifting import Lifting
from exactchain.algebra.solve._linear import System, solve_densely
from exactchain.algebra.solve._lumping import lumped
from exactchain.algebra.values._field import Field
from tests.strategies import chains, long_run

seeds = st.integers(0, 10**6)


def block(seed, size, largest=9, leak=None):
    """An irreducible block that can be left, and a positive right-hand side."""
    draw, rows = random.Random(seed), []
    for i in range(size):
        weights = {
            j: draw.randint(1, largest) for j in [(i + 1) % size, *draw.choices(range(size), k=4)]
        }
        total = sum(weights.values()) + (leak or draw.randint(i == 0, largest))
        rows.append({j: fmpq(weight) / total for j, weight in weights.items()})
    return rows, [fmpq(draw.randint(1, largest), draw.randint(1, 5)) for _ in rows]


def cube_block(bits, symbolic):
    """The field of the cube, and the moves among all its states but the target."""
    chain = cube(bits, symbolic)
    field, place = Field(chain.symbols), {state: i for i, state in enumerate(chain.states[1:])}
    rows = [chain.transitions[state] for state in place]
    return field, [
        {place[j]: field.scalar(x) for j, x in row.items() if j in place} for row in rows
    ]


@given(seeds, st.integers(1, 40), st.sampled_from([9, 10**6, 10**30]))
def test_each_rational_method_agrees_with_the_dense_solver(seed, size, largest):
    rows, constants = block(seed, size, largest)
    expected = solve_densely(rows, constants)
    assert Elimination(Field(), rows, elimination_order(rows, 10**9)).solve(constants) == expected
    assert list(Lifting(rows).solve(constants)) == expected
    near = Lifting(rows).solve(constants, bits=80)
    assert all(abs(x - y) * 2**80 <= y for x, y in zip(near, expected, strict=True))


@given(seeds, st.integers(20, 60), st.integers(1, 4))
def test_a_block_whose_cycles_meet_in_a_few_states_is_reduced_to_them(seed, size, hubs):
    draw, field = random.Random(seed), Field()
    order = draw.sample(range(size), size)
    rows = [{} for _ in order]
    for place, i in enumerate(order[:-1]):
        onward, back = draw.choice(order[place + 1 :]), draw.choice(order[:hubs])
        branching = {back: fmpq(1, draw.randint(2, 9)), onward: fmpq(1, draw.randint(3, 9))}
        rows[i] = draw.choice([{onward: field.one}, branching])
    constants = [draw.choice([field.zero, fmpq(draw.randint(-9, 9), 7)]) for _ in rows]
    if cut := cutset(field, rows):
        on_cutset = solve_densely(cut.reduced, cut.reduced_constants(constants))
        assert cut.expanded(constants, on_cutset) == solve_densely(rows, constants)
    assert cut or hubs > 1
    assert System(field, rows).solve(constants) == solve_densely(rows, constants)


def test_states_that_differ_by_less_than_floats_show_are_not_lumped():
    rows = [{(i + 1) % 100: fmpq(1, 2)} for i in range(100)]
    assert len(lumped(Field(), rows, [fmpq(1)] * 100).rows) == 1
    rows[0][1] += fmpq(1, 10**30)
    assert lumped(Field(), rows, [fmpq(1)] * 100) is None


def test_an_ill_conditioned_block_falls_back():
    rows, constants = block(1, 80, leak=fmpq(1, 10**40))
    assert Lifting(rows).solve(constants) is None
    assert System(Field(), rows).solve(constants) == solve_densely(rows, constants)


@given(seeds)
@settings(max_examples=10)
def test_copies_of_a_state_are_lumped(seed):
    rows, constants = block(seed, 30)
    draw = random.Random(seed)
    copies = [{j + 30 * draw.randrange(3): x for j, x in row.items()} for row in rows * 3]
    assert len(lumped(Field(), copies, constants * 3).rows) <= 30
    assert System(Field(), copies).solve(constants * 3) == solve_densely(rows, constants) * 3


@given(seeds, st.integers(1, 5))
def test_symbolic_methods_specialise_to_the_dense_solver(seed, size):
    a, b = sympy.symbols("a b")
    field, draw, point = (
        Field((a, b)),
        random.Random(seed),
        {a: read_value("1/3"), b: read_value("2/7")},
    )
    rows, constants = block(seed, size)
    factors = [a, b, 1 - a, a * b, a / (1 + b), sympy.S.One]
    formulas = [
        {j: Field().value(x) * draw.choice(factors) for j, x in row.items()} for row in rows
    ]
    symbolic = [{j: field.scalar(x) for j, x in row.items()} for row in formulas]
    numeric = [{j: Field().scalar(x.subs(point)) for j, x in row.items()} for row in formulas]
    right = [field.one * x for x in constants]
    found = Berkowitz(field, symbolic).solve(right)
    assert Elimination(field, symbolic, elimination_order(symbolic, 10**9)).solve(right) == found
    expected = solve_densely(numeric, constants)
    assert [Field().scalar(field.value(x).subs(point)) for x in found] == expected


@given(
    st.lists(st.tuples(st.integers(-3, 3), *[st.integers(0, 3)] * 3), min_size=1, max_size=30),
    st.booleans(),
)
@settings(max_examples=20)
def test_a_formula_is_the_one_that_sympy_would_make(terms, is_long):
    symbols = x, y, z = sympy.symbols("x beta Z")
    above = sympy.Add(*(n * x**i * y**j * z**k for n, i, j, k in terms))
    if is_long:
        above += sympy.expand((1 - x + y - z) ** 5)
    below = sympy.expand((7 + x + y + z) ** (5 if is_long else 2) + x**6)
    field = Field(symbols)
    assert field.value(field.scalar(above)) == above
    assert field.value(field.scalar(above) / field.scalar(below)) == above / below


@given(chains(), st.data())
def test_any_chain_against_sympy(chain, data):
    goal = data.draw(st.sampled_from(range(size := len(chain.states))))
    found, matrix = analyze_chain(chain, goal + 1, only="all"), sympy.Matrix(chain.matrix)
    limit = long_run(matrix)
    for states, shares, period in zip(
        found.closed_classes, found.stationary, found.periods, strict=True
    ):
        first = int(states[0]) - 1
        assert [shares.get(state, 0) for state in chain.states] == list(limit[first, :])
        assert period == sympy.gcd([n for n in range(1, 3 * size) if (matrix**n)[first, first]])
    assert len(found.closed_classes) == limit.rank()
    matrix[goal, :] = sympy.eye(size)[goal, :]
    success = long_run(matrix)[:, goal]
    assert list(found.success.values()) == list(success)
    steps = list(found.expected_steps.values())
    for i in range(size):
        following = sum(matrix[i, j] * steps[j] for j in range(size) if matrix[i, j])
        assert steps[i] == (0 if i == goal else 1 + following if success[i] == 1 else sympy.oo)


@given(chain=chains(12), goal=st.integers(0, 11))
def test_random_chains_agree_with_storm(stormpy, tmp_path_factory, chain, goal):
    labelled = Chain(chain.transitions, labels={"success": chain.states[goal % len(chain.states)]})
    save(labelled, path := tmp_path_factory.mktemp("drn") / "chain.drn")
    model, found = stormpy.load(path), analyze_chain(labelled, "success")
    assert list(found.success.values()) == stormpy.as_sympy(stormpy.solve(model, stormpy.SUCCESS))
    assert list(found.expected_steps.values()) == stormpy.as_sympy(
        stormpy.solve(model, stormpy.STEPS)
    )
    assert load_chain(path).transitions == chain.transitions


def test_storm_reads_a_parametric_chain_to_the_same_answers(stormpy, tmp_path):
    save(chain := cube(2, symbolic=True), path := tmp_path / "cube.drn")
    expected = stormpy.as_sympy(stormpy.solve(stormpy.load(path, symbolic=True), stormpy.STEPS))
    found = analyze_chain(load_chain(path), "success", only=["expected_steps"]).expected_steps
    field = Field(chain.symbols)
    assert list(map(field.scalar, found.values())) == list(map(field.scalar, expected))


def test_the_published_benchmarks(shared_data, cli):
    for model in json.loads((shared_data / "chains" / "answers.json").read_text()).values():
        path = shared_data / "chains" / model["file"]
        for result in model["results"]:
            found = cli(
                "chain", path, "--goal", result["property"].split('"')[1], "--format", "json"
            ).json
            is_chance = result["property"].startswith("P")
            values = (
                found["success"] if is_chance else next(iter(found["expected_rewards"].values()))
            )
            largest = max(read_value(values[state]) for state in load_chain(path).labels["init"])
            assert largest == read_value(result["published"])


def test_a_large_class_exactly_and_to_thirty_digits():
    chain = cube(9)
    keys = ["expected_steps", "rate", "sample_complexity"]
    exact, near = (analyze_chain(chain, "success", only=keys, digits=n) for n in (None, 30))
    steps = exact.expected_steps
    for state, row in list(chain.transitions.items())[1::50]:
        assert steps[state] == 1 + sum(share * steps[to] for to, share in row.items())
        assert steps[state] in near.expected_steps[state]
        assert near.expected_steps[state].upper / near.expected_steps[state].lower - 1 < 1e-30
    assert exact.rate.lower <= near.rate.lower <= near.rate.upper <= exact.rate.upper
    assert near.rate.upper - near.rate.lower < 1e-30
    assert exact.sample_complexity == near.sample_complexity


@pytest.mark.parametrize(("bits", "symbolic"), [(2, True), (7, False)])
def test_a_solved_system_can_be_pickled(bits, symbolic):
    field, rows = cube_block(bits, symbolic)
    system, constants = System(field, rows), [field.one] * len(rows)
    solution = system.solve(constants)
    value = field.value(solution[0])
    field, system, copied = pickle.loads(pickle.dumps((field, system, solution)))
    assert system.solve(constants) == copied == solution
    assert field.value(copied[0]) == value


def test_values_of_any_length_print_and_read_back(write, cli):
    path = write("chain.csv", "1 - 1/3^10000,1/3^10000\n0,1\n")
    found = cli("chain", path, "--goal", "2", "--format", "json").json
    assert read_value(found["expected_steps"]["1"]) == 3**10000


def test_work_that_cannot_finish_names_the_way_out():
    found = analyze_chain(cube(6, symbolic=True), "success", only=["expected_steps"])
    assert found.expected_steps is None
    assert "`values=`" in found.notes["expected_steps"]
