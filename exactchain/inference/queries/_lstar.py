"""Angluin's L* (1987), which learns the minimal automaton of any regular language.

The rows of its table are prefixes, and the columns suffixes. Rows that differ are different
states. Each counterexample gives one new suffix by binary search, as Rivest and Schapire proposed,
so the states' rows are always distinct and the table is never inconsistent.

A frontier row finds its state by the suffixes that first told the states apart, as in Kearns and
Vazirani's tree. It then differs from every other state, so a counterexample that parts it from its
own gives a new state. Hence there are no more equivalence queries than states.
"""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from exactchain._errors import InputError, quoted
from exactchain.inference._grammar_learner import Given
from exactchain.inference.queries._inquiry import Event, Inquiry, ObservationTable, QueryLearner
from exactchain.inference.queries._teacher import Teacher
from exactchain.languages._sentences import Sentence, spelled
from exactchain.languages.regular._automaton import Automaton

# A suffix, a state's answer to it, and the state to which a row with the other answer goes.
_Fork = tuple[Sentence, bool, int]

# A frontier row, which is an arc of the hypothesis: a state, a word, and the row's prefix.
_Row = tuple[int, str, Sentence]

# An equivalence query takes about as long as this many membership queries for each state.
_PATIENCE = 4


@dataclass(frozen=True)
class LStar(QueryLearner):
    """Learn the minimal automaton of a regular language, by queries.

    Parameters
    ----------
    table : {"adaptive", "lazy", "full"}, default "adaptive"
        A lazy table fills a frontier row only until one state is left that the row could be, which
        takes the fewest membership queries and the most counterexamples. A full one asks for every
        cell. An adaptive one is lazy, but fills a column for as long as that gives new states.

    References
    ----------
    Dana Angluin (1987), "Learning regular sets from queries and counterexamples".

    Examples
    --------
    >>> from exactchain import LStar, Teacher, learn
    >>> teacher = Teacher(["a", "a b"])
    >>> learn(learner=LStar(), teacher=teacher).evidence.outcome
    'equivalent'
    """

    table: Literal["adaptive", "lazy", "full"] = "adaptive"

    def inquiry(self, given: Given) -> Inquiry:
        return _Prefixes(given.teacher, self.table)


class _Prefixes(Inquiry):
    def __init__(self, teacher: Teacher, filling: str) -> None:
        self._teacher, self._filling = teacher, filling
        self._words = sorted(teacher.alphabet)
        self._states: list[Sentence] = []
        self._accepting: set[int] = set()
        self._suffixes: list[Sentence] = [()]
        # For each state, the state that each word is taken to lead to.
        self._moves: list[dict[str, int]] = []
        # For each state, the forks at which later states parted from it, oldest first.
        self._forks: list[list[_Fork]] = []
        # For each state, the frontier rows that are taken to be that state.
        self._frontier: list[list[_Row]] = []
        # The rows whose state is still to be found, each with a state and a fork to start from.
        self._open: deque[tuple[_Row, int, int]] = deque()
        self._guess: Automaton | None = None

    @cached_property
    def hypothesis(self) -> Automaton:  # type: ignore[override]
        """The last guess made minimal, which is worth the time only if someone looks at it."""
        if self._guess is None:
            return Automaton(((),), frozenset(), self._teacher.alphabet)
        return self._guess._minimized()

    def events(self) -> Iterator[Event]:
        teacher = self._teacher
        self._add_state(())
        self._close()
        guess = self._conjecture()
        yield "start", None
        while (wrong := teacher.counterexample(guess)) is not None:
            truth = teacher.accepts(wrong)
            if guess.accepts(wrong) == truth:
                raise InputError(f"{quoted(spelled(wrong))} is no counterexample")
            while ((path := self._path(wrong))[-1] in self._accepting) != truth:
                self._refute(wrong, path, truth)
            guess = self._conjecture()
            yield "counterexample", wrong
        if teacher._is_exact_for(guess):
            self.hypothesis = self._without_dead_state()

    def table(self) -> ObservationTable:
        prefixes = [(*prefix, word) for prefix in self._states for word in self._words]
        contexts = [((), suffix) for suffix in self._suffixes]
        return ObservationTable._known_to(self._teacher, self._states, prefixes, contexts)

    def _conjecture(self) -> Automaton:
        arcs = tuple(map(tuple, map(dict.items, self._moves)))
        self._guess = Automaton(arcs, frozenset(self._accepting))
        vars(self).pop("hypothesis", None)
        return self._guess

    def _without_dead_state(self) -> Automaton:
        """The minimal form of a guess that is right, whose states are known to differ."""
        moves, accepting = self._moves, self._accepting
        for dead, row in enumerate(moves):
            if dead not in accepting and {dead}.issuperset(row.values()):
                moves = [{word: to for word, to in each.items() if to != dead} for each in moves]
                break
        return Automaton._explore(0, moves.__getitem__, accepting.__contains__, self._words)

    def _path(self, sentence: Sentence) -> list[int]:
        path = [0]
        for word in sentence:
            path.append(self._moves[path[-1]][word])
        return path

    def _add_state(self, prefix: Sentence) -> int:
        state = len(self._states)
        self._states.append(prefix)
        self._moves.append(dict.fromkeys(self._words, 0))
        self._forks.append([])
        self._frontier.append([])
        for word in self._words:
            self._open.append(((state, word, (*prefix, word)), 0, 0))
        if self._teacher.accepts(prefix):
            self._accepting.add(state)
        if self._filling == "full":
            for suffix in self._suffixes:
                self._teacher.accepts(prefix + suffix)
        return state

    def _close(self) -> None:
        """Find the state of each open row. A row that fits none becomes a state itself."""
        accepts = self._teacher.accepts
        while self._open:
            row, state, passed = self._open.popleft()
            source, word, prefix = row
            # The row goes through the forks that it has not passed, to the one state it could be.
            forks = self._forks[state]
            while passed < len(forks):
                suffix, answer, other = forks[passed]
                if accepts(prefix + suffix) == answer:
                    passed += 1
                else:
                    state, forks, passed = other, self._forks[other], 0
            self._moves[source][word] = state
            self._frontier[state].append(row)
            if accepts(prefix) != (state in self._accepting):
                self._split(row, ())
            elif self._filling == "full":
                for suffix in self._suffixes:
                    if accepts(self._states[state] + suffix) != accepts(prefix + suffix):
                        self._split(row, suffix)
                        break

    def _split(self, row: _Row, suffix: Sentence) -> None:
        """Make a new state of a frontier row that ``suffix`` tells from the state that it has."""
        source, word, prefix = row
        state = self._moves[source][word]
        answer = self._teacher.accepts(self._states[state] + suffix)
        new = self._moves[source][word] = self._add_state(prefix)
        forks, others = self._forks[state], self._frontier[state]
        others.remove(row)
        for other in others:
            self._open.appendleft((other, state, len(forks)))
        others.clear()
        forks.append((suffix, answer, new))

    def _refute(self, wrong: Sentence, path: list[int], truth: bool) -> None:
        """Find an arc that misleads the hypothesis on ``wrong``, and the suffix that shows it."""

        def is_misled(place: int) -> bool:
            return self._teacher.accepts(self._states[path[place]] + wrong[place:]) != truth

        place = bisect_left(range(len(wrong)), True, key=is_misled)
        source, word, suffix = path[place - 1], wrong[place - 1], wrong[place:]
        if suffix not in self._suffixes:
            self._suffixes.append(suffix)
        self._split((source, word, (*self._states[source], word)), suffix)
        self._close()
        if self._filling != "lazy":
            self._fill_column(suffix)

    def _fill_column(self, suffix: Sentence) -> None:
        """Try a suffix on the frontier, since one that gave a new state often gives more.

        An adaptive table gives up after a long run of queries that give none.
        """
        teacher, states = self._teacher, self._states
        state_answers: dict[int, bool] = {}
        last_fruitful = teacher.membership_queries
        for source, prefix in enumerate(states):
            if self._filling == "full":
                teacher.accepts(prefix + suffix)
            elif teacher.membership_queries - last_fruitful > _PATIENCE * len(states):
                return
            for word, state in self._moves[source].items():
                if (longer := (*prefix, word)) == states[state]:
                    continue
                if state not in state_answers:
                    state_answers[state] = teacher.accepts(states[state] + suffix)
                if teacher.accepts(longer + suffix) != state_answers[state]:
                    self._split((source, word, longer), suffix)
                    self._close()
                    last_fruitful = teacher.membership_queries
