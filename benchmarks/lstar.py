"""L* beside AALpy's L* and its Kearns–Vazirani learner: python -m benchmarks.lstar [AUTOMATON...]

All get the same counterexamples: the first of the shortest strings that the hypothesis gets wrong.
Times are CPU time, the teacher's included. AALpy's learners are run with each of the settings
below, and their least time is shown. Their queries are those of the default setting, whose cache
also answers for the prefixes of earlier queries.
"""

import sys
from functools import partial
from pathlib import Path
from random import Random
from time import process_time

from aalpy import run_KV, run_Lstar
from aalpy.base import SUL, Oracle

from benchmarks._measuring import DATA
from exactchain import Automaton, LStar, Teacher, learn, load_automaton

SECONDS_EACH = 2
UNCACHED = {"cache_and_non_det_check": False}
SETTINGS = {
    run_Lstar: [
        {},
        UNCACHED,
        UNCACHED | {"all_prefixes_in_obs_table": False},
        UNCACHED | {"closing_strategy": "longest_first"},
    ],
    run_KV: [{}, UNCACHED],
}


class Speaker(SUL):
    def __init__(self, target):
        super().__init__()
        self.accepting, self.state = target.accepting, 0
        self.moves = {None: {}, **dict(enumerate(map(dict, target.arcs)))}

    def pre(self):
        self.state = 0

    def post(self):
        pass

    def step(self, word):
        if word is not None:
            self.state = self.moves[self.state].get(word)
        return self.state in self.accepting


class Shortest(Oracle):
    def __init__(self, target, speaker):
        super().__init__(sorted(target.alphabet), speaker)
        self.target, self.asked = target, 0

    def find_cex(self, hypothesis):
        self.asked += 1
        converted = Automaton._explore(
            hypothesis.initial_state, lambda state: state.transitions, lambda s: s.is_accepting
        )
        return self.target.difference(converted)


def by_aalpy(target, run, setting):
    speaker = Speaker(target)
    oracle = Shortest(target, speaker)
    _, counts = run(
        oracle.alphabet, speaker, oracle, "dfa", return_data=True, print_level=0, **setting
    )
    return counts["queries_learning"], oracle.asked


def ours(target, learner):
    queries = learn(learner=learner, teacher=Teacher(target, budget=2_000_000)).evidence
    assert queries.outcome == "equivalent"
    return queries.membership, queries.equivalence


def measured(targets):
    """For each learner, its least CPU seconds and its queries of each kind, over all the targets.

    The learners take turns, so that a slow spell of the machine falls on all alike.
    """
    groups = [[partial(ours, learner=LStar(table))] for table in ("adaptive", "lazy", "full")]
    for run, settings in SETTINGS.items():
        groups.append([partial(by_aalpy, run=run, setting=setting) for setting in settings])
    times, queries = {work: [] for group in groups for work in group}, {}
    shuffled = Random(0).sample  # A run is quicker after one of the same code.
    while turn := [work for work in times if sum(times[work]) < SECONDS_EACH]:
        for work in shuffled(turn, len(turn)):
            start = process_time()
            counts = [work(target) for target in targets]
            times[work].append(process_time() - start)
            queries[work] = [sum(column) for column in zip(*counts, strict=True)]
    return [(min(min(times[work]) for work in group), *queries[group[0]]) for group in groups]


def main():
    folder = DATA / "automata"
    groups = {path.stem: [path] for path in map(Path, sys.argv[1:])} or {
        "Tomita": sorted(folder.glob("tomita/*.dot")),
        "MLRegTest": sorted(folder.glob("mlregtest/*.att")),
        **{path.stem: [path] for path in sorted(folder.glob("random_*.dot"))},
    }
    print("Membership queries, equivalence queries and milliseconds")
    print("| Target | lstar | lazy | full | AALpy's L* | AALpy's KV | AALpy's time / lstar's |")
    for name, paths in groups.items():
        results = measured([load_automaton(path) for path in paths])
        cells = [f"{asked:,}; {guessed:,}; {1000 * s:,.1f}" for s, asked, guessed in results]
        times = [seconds for seconds, *_ in results]
        print(f"| {name} |", " | ".join(cells), f"| {min(times[-2:]) / times[0]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
