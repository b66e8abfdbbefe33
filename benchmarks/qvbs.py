"""Loading and solving the published chains, beside Storm at its best exact setting.

Both sides read the same DRN file, and find each published property of the chain for every state.
Storm returns a vector of its own rationals, and we a mapping over FLINT's. The time includes
reading the values of the initial states, and only those are converted to sympy.

Each side runs in a process of its own, which imports nothing of the other's.
"""

import json
import re
from dataclasses import dataclass

from benchmarks._measuring import Row, apart, end_after, fastest, megabytes, remark, summary
from benchmarks._qvbs_models import build, models

_STATES_COMPARED = 100


@dataclass(frozen=True)
class Run:
    """``values`` has each property's values, as text, at the states that are compared."""

    loading: float
    solving: float
    megabytes: float
    values: dict[str, list[str]] | None = None
    setting: str = ""


def compared_states(model):
    return range(0, model.states, model.states // _STATES_COMPARED + 1)


def by_exactchain(model, path, rewards):
    from benchmarks._chains import fresh, warm_up
    from exactchain import analyze_chain, load_chain
    from exactchain.algebra.values._printing import spell

    def solve():
        bare, analyses, found = fresh(chain), {}, {}
        for name, (key, _) in model.published.items():
            question = key, bare.labels.get(f"goal_{name}", frozenset())
            if question not in analyses:  # One analysis gives every reward until its goal.
                analyses[question] = analyze_chain(bare, f"goal_{name}", only=[key])
            values = getattr(analyses[question], key)
            if key == "expected_rewards":
                values = values[rewards.get(name) or next(iter(values))]
            found[name] = values, [values[state] for state in bare.labels["init"]]
        return found

    warm_up()
    loading, chain = fastest(load_chain, path)
    solving, found = fastest(solve)
    peak, sample = megabytes(), {}
    for name, (values, initial) in found.items():
        assert spell(max(initial)) == model.published[name][1], (model.name, name)
        sample[name] = [spell(values[str(state)]) for state in compared_states(model)]
    return Run(loading, solving, peak, sample)


def by_storm(model, path, rewards, patience, solvers):
    """The run of Storm's fastest solver. Each is tried in a copy of the process.

    If none finishes, it is counted as taking ``patience``, with the memory of loading alone.
    """
    from benchmarks import storm

    def solve(checks):
        vectors = {name: check(chain) for name, check in checks.items()}
        return vectors, [vector[i] for vector in vectors.values() for i in initial]

    def checks_by(solver):
        return {name: storm.checker(formula, solver) for name, formula in formulas.items()}

    def trial(solver, seconds):
        def limited(checks):
            end_after(seconds)
            return solve(checks)

        try:
            return fastest(limited, checks_by(solver))[0]
        except RuntimeError:  # The solver does not suit this chain.
            return None

    formulas = {}
    for name, (key, _) in model.published.items():
        reward = f'R{{"{rewards[name]}"}}' if name in rewards else "R"
        operator = {"success": "P", "expected_steps": "T", "expected_rewards": reward}[key]
        formulas[name] = f'{operator}=? [F "goal_{name}"]'
    loading, chain = fastest(storm.load, path)
    initial = list(chain.initial_states)
    best, least = None, patience
    for solver in solvers:
        # Twice the best time leaves room for a slow spell of the machine.
        seconds = apart(trial, solver, min(2 * least + 0.02, patience), method="fork")
        if seconds is not None and seconds < least:
            best, least = solver, seconds
    if best is None:
        return Run(loading, patience, megabytes(), setting="unfinished")
    solving, (vectors, _) = fastest(solve, checks_by(best))
    peak, states = megabytes(), compared_states(model)
    sample = {name: [storm.spelled(each[i]) for i in states] for name, each in vectors.items()}
    return Run(loading, min(solving, least), peak, sample, best)


def measured(options):
    """Each model that the options choose, with our run and Storm's."""
    from benchmarks import storm

    options.cache.mkdir(parents=True, exist_ok=True)
    solvers = list(storm.SOLVERS)
    for model in models(options.qcomp):
        if not re.search(options.models, model.name):
            continue
        path = options.cache / f"{model.name}.drn"
        if not path.with_suffix(".json").exists():
            if not model.source.exists():
                remark(f"{model.name}: left out, since the clone lacks {model.source.name}")
                continue
            apart(build, model, path)
        rewards = json.loads(path.with_suffix(".json").read_text())
        ours = apart(by_exactchain, model, path, rewards)
        theirs = apart(by_storm, model, path, rewards, options.patience, solvers)
        if theirs.setting in solvers:  # The next chain is likely to suit the same solver.
            solvers.insert(0, solvers.pop(solvers.index(theirs.setting)))
        assert theirs.values in (None, ours.values), model.name
        remark(
            f"{model.name}, {model.states} states: loading {ours.loading:.3g} s against "
            f"{theirs.loading:.3g}, solving {ours.solving:.3g} s against {theirs.solving:.3g} "
            f"({theirs.setting}), {ours.megabytes:.0f} MB against {theirs.megabytes:.0f}"
        )
        yield model, ours, theirs


def table(runs):
    for work, cost, unit in (
        ("QVBS, solving", "solving", "s"),
        ("QVBS, loading from DRN", "loading", "s"),
        ("QVBS, peak memory", "megabytes", "MB"),
    ):
        each = [
            Row(f"`{model.name}`", getattr(ours, cost), "Storm", getattr(theirs, cost), unit)
            for model, ours, theirs in runs
        ]
        yield summary(work, each)
        if cost == "solving":
            for family in dict.fromkeys(model.family for model, _, _ in runs):
                own = [row for row, run in zip(each, runs, strict=True) if run[0].family == family]
                yield summary(f"Of which `{family}`", own)


def rows(options):
    if options.qcomp is None:
        remark("qvbs: left out; name a clone of github.com/ahartmanns/qcomp with --qcomp")
    elif runs := list(measured(options)):
        yield from table(runs)
