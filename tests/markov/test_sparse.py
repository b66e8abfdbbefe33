"""The paths that make large sparse chains quick, each against a plain one."""

import json
import pickle
import random
from collections import OrderedDict, defaultdict

import networkx as nx
import pytest
import sympy
from flint import fmpq, fmpq_mat

from exactchain import (
    Chain,
    InputError,
    LimitError,
    analyze_chain,
    export,
    limits,
    load_chain,
    save,
)
from exactchain.markov._by_state import ValuesByState
from exactchain.markov._chain import kernel_of
from exactchain.markov.graph import _classes
from exactchain.markov.graph._classes import Classes
from exactchain.markov.hitting import _substitution


def random_graph(generator):
    size = generator.randint(1, 30)
    near = [range(max(i - generator.choice([0, 0, 3]), 0), size) for i in range(size)]
    return [set(generator.choices(each, k=generator.randint(1, 3))) for each in near]


def protocol(seed, copies=12):
    """Copies of two small classes and of certain steps, which lead on, to a goal or to a trap."""
    generator = random.Random(seed)
    shapes = [
        [{(i + 1) % size: 2, generator.randrange(size): 1} for i in range(size)]
        for size in (generator.randint(2, 5), generator.randint(13, 16))
    ]
    rows = [{0: 1}, {1: 1}]
    for shape in generator.choices(shapes, [3, 1], k=copies):
        first = len(rows)
        rows += [{first + j: weight for j, weight in row.items()} for row in shape]
        rows[first] |= {generator.randrange(first): 1}
        rows[first] = {j: 4 if j < first else weight for j, weight in rows[first].items()}
        rows += [{generator.randrange(len(rows) + k): 1} for k in range(3)]
        rows.append({len(rows): 1, generator.randrange(len(rows)): 2, len(rows) - 1: 1})
    shares = {
        i: {j: f"{weight}/{sum(row.values())}" for j, weight in row.items()}
        for i, row in enumerate(rows)
    }
    rewards = {"cost": {i: generator.choice(["1", "2/7"]) for i in range(0, len(rows), 3)}}
    goal = [0, *generator.sample(range(2, len(rows)), seed % 3)]
    return Chain(shares, labels={"goal": goal}, rewards=rewards)


def by_one_dense_solve(chain):
    """The probability of the goal and the expected cost until then, with no look at classes."""
    graph, goal = chain.to_graph(), chain.labels["goal"]
    graph.remove_edges_from(list(graph.out_edges(goal)))
    waiting = sorted(set().union(*(nx.ancestors(graph, state) for state in goal)))
    matrix, right = fmpq_mat(len(waiting), len(waiting)), fmpq_mat(len(waiting), 2)
    for i, state in enumerate(waiting):
        matrix[i, i], right[i, 1] = 1, fmpq(str(chain.rewards["cost"].get(state, 0)))
        for target, share in chain.transitions[state].items():
            if target in goal:
                right[i, 0] += fmpq(str(share))
            elif target in waiting:
                matrix[i, waiting.index(target)] -= fmpq(str(share))
    success = {state: int(state in goal) for state in chain.states}
    cost = {state: 0 if state in goal else sympy.oo for state in chain.states}
    for state, (chance, total) in zip(waiting, matrix.solve(right).tolist(), strict=True):
        success[state] = sympy.Rational(str(chance))
        if chance == 1:
            cost[state] = sympy.Rational(str(total))
    return success, cost


@pytest.fixture(params=["in Python", "in arrays"])
def either_graph(request, monkeypatch):
    monkeypatch.setattr(_classes, "_MANY_ARCS", 0 if request.param == "in arrays" else 10**6)


@pytest.mark.usefixtures("either_graph")
def test_classes_and_searches_agree_with_networkx():
    generator = random.Random(0)
    for _ in range(150):
        successors = random_graph(generator)
        classes, states = Classes(successors), range(len(successors))
        if generator.random() < 0.5:
            goal = set(generator.choices(states, k=2))
            successors = [{i} if i in goal else row for i, row in enumerate(successors)]
            classes = classes.stopped_at(goal, successors)
        graph = nx.DiGraph(dict(enumerate(successors)))
        assert sorted(classes.blocks) == sorted(
            map(sorted, nx.strongly_connected_components(graph))
        )
        number = {i: k for k, block in enumerate(classes.blocks) for i in block}
        assert all(number[i] >= number[j] for i, j in graph.edges)
        ahead = [nx.descendants(graph, i) | {i} for i in states]
        for share in 0.1, 0.9:
            some = {i for i in states if generator.random() < share}
            assert classes.reaching(some) == {i for i in states if ahead[i] & some}
            assert classes.never_leaving(some) == {i for i in states if ahead[i] <= some}


@pytest.mark.usefixtures("either_graph")
@pytest.mark.parametrize("seed", range(9))
def test_one_pass_agrees_with_one_dense_solve(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr(_substitution, "_WIDE_ROW", 0)
    chain = protocol(seed, copies=20)
    success, cost = by_one_dense_solve(chain)
    found = analyze_chain(chain, "goal", only=["success", "expected_rewards"])
    assert found.success == success
    assert found.expected_rewards == {"cost": cost}
    for state, value in analyze_chain(chain, "goal", only=["success"], digits=15).success.items():
        assert getattr(value, "lower", value) <= success[state] <= getattr(value, "upper", value)


def test_equal_classes_share_a_system():
    chain = protocol(0, copies=30)
    analyze_chain(chain, [0, 1], only=["expected_steps"])
    assert len(set(map(id, kernel_of(chain).systems.values()))) == 2


def test_values_that_wait_to_be_read_behave_as_a_dict():
    found = analyze_chain(protocol(0), "goal", only=["success", "expected_steps"])
    waiting, plain = found.success, dict(found.success)
    assert isinstance(waiting, ValuesByState)
    assert (waiting == plain, plain == waiting, repr(waiting)) == (True, True, repr(plain))
    assert waiting | {"0": 2} == plain | {"0": 2}
    assert "nowhere" not in waiting
    assert pickle.loads(pickle.dumps(found)).success == plain
    assert json.loads(export(found, "json"))["success"] == {s: str(x) for s, x in plain.items()}


@pytest.mark.parametrize("digits", [None, 9])
def test_other_kinds_of_dict_compare_with_values_that_are_not_yet_read(digits):
    def unread():
        return analyze_chain(
            protocol(1), "goal", only="expected_steps", digits=digits
        ).expected_steps

    assert OrderedDict(unread()) == unread()
    assert defaultdict(int, unread()) == unread()
    assert defaultdict(int, unread() | {"0": 5}) != unread()


def test_digits_of_a_negative_reward_are_undecided_and_the_rest_is_answered():
    chain = Chain([["1/2", "1/2"], [0, 1]], rewards={"gain": {1: -1}})
    found = analyze_chain(chain, 2, digits=9)
    assert found.expected_rewards is None
    assert "negative rewards" in found.notes["expected_rewards"]
    assert found.expected_steps["1"].lower <= 2 <= found.expected_steps["1"].upper


def test_a_limit_on_the_answers_is_noted_before_any_is_read():
    with limits(answer_digits=10):
        found = analyze_chain(protocol(0), [0, 1], only=["expected_steps"])
    assert found.expected_steps is None
    assert "answer_digits" in found.notes["expected_steps"]


@pytest.mark.parametrize("seed", range(3))
def test_lines_that_repeat_are_read_as_those_that_do_not(seed, tmp_path):
    chain = protocol(seed)
    save(chain, path := tmp_path / "chain.drn")
    head, body = path.read_text().split("@model\n")
    unlike = [line + " " * count + "\n" for count, line in enumerate(body.splitlines())]
    (other := tmp_path / "unlike.drn").write_text(f"{head}@model\n{''.join(unlike)}")
    for loaded in load_chain(path), load_chain(other):
        assert loaded.transitions == chain.transitions
        assert (loaded.rewards, loaded.labels["goal"]) == (chain.rewards, chain.labels["goal"])


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("state 3\n", r":9: expected state 2, not 3"),
        ("state 20\n", r":9: expected state 2, not 20"),
        ("state 2\naction 0\n-1 : 1\n", r":11: expected a state"),
        ("state 2\naction 0\n7 : 1\n", r":9: a transition leads to 7"),
        ("state 2\naction 0\n1 : 1\n1 : 1\n", r":9: row '2' sums to 2"),
        ("state 2\naction 0\n1 : 1\naction 0\n", r":12: .* only one action"),
    ],
)
def test_a_fault_is_found_in_a_line_like_earlier_ones(last, message, tmp_path):
    states = "".join(f"state {i}\naction 0\n0 : 1\n" for i in range(2))
    (path := tmp_path / "chain.drn").write_text(f"@type: DTMC\n@model\n{states}{last}")
    with pytest.raises(InputError, match=message):
        load_chain(path)


def test_reading_stops_at_the_limit_on_states(tmp_path):
    states = "".join(f"state {i}\naction 0\n0 : 1\n" for i in range(5))
    (path := tmp_path / "chain.drn").write_text(f"@type: DTMC\n@model\n{states}nonsense")
    with limits(states=3), pytest.raises((InputError, LimitError), match=r":12: .* 3 states"):
        load_chain(path)
