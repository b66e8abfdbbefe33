"""What an atlas asks of one target, and the record that it keeps of the answers."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import compress
from operator import itemgetter
from typing import Any

import sympy

from exactchain._arguments import respelled
from exactchain._errors import InputError, LimitError, TimeLimitError, UndecidedError
from exactchain.algebra.values._expressions import read_value
from exactchain.algebra.values._printing import spell
from exactchain.algebra.values._values import Enclosure, Value
from exactchain.markov import _quantities
from exactchain.markov._convergence import Convergence
from exactchain.markov._quantities import COUNT, QUANTITIES
from exactchain.markov._questions import BY_START, Quantity
from exactchain.parameters._mixtures import Mixture
from exactchain.parameters._system import LearningSystem, resolved
from exactchain.parameters.chains._flip_graph import FlipGraph
from exactchain.parameters.learners._hypotheses import Hypothesis, setting_in
from exactchain.parameters.quantities._system_questions import SystemQuestions

Record = dict[str, Any]
"""The answers for one target as plain JSON. Its lists over starts follow the family's order."""

NO_CHAIN = "the learner has no finite chain, so the atlas says nothing of its starts"

NEVER, ALWAYS = 0, 255
"""A start's success is kept as a byte. These two are exact, and those between are rounded."""

_KEPT_BY_MERGING = frozenset(
    {
        "success",
        "expected_examples",
        "expected_examples_given_success",
        "variance",
        "variance_given_success",
        "limit",
        "sample_complexity",
        "sample_complexity_given_success",
    }
)
"""The quantities whose value does not depend on where a learner goes once it cannot succeed."""


@dataclass(frozen=True)
class TargetSummary:
    """What an atlas holds for one target.

    For a learner without a chain, only ``overall`` and ``notes`` say anything.

    Attributes
    ----------
    target : str
        The target's name.
    learnable : bool
        Whether the learner succeeds from every start.
    mean_success : sympy.Expr or Enclosure
        The probability of success from a uniform start.
    mean_expected_examples_given_success : sympy.Expr, Enclosure or None
        The expected number of examples from a uniform start, among the runs that succeed.
    at_target : sympy.Expr, Enclosure or None
        The long-run probability of a successful grammar.
    traps : tuple of tuple of str
        The closed classes that do not lie inside the success set.
    misset : mapping
        For each parameter, the number of traps that leave it unset or hold it at a wrong value,
        which is one that no successful grammar has.
    overall : mapping
        One value for each quantity that was asked for, by its key. It is None if undefined or
        undecided. An answer from each start is given for a uniform start.
    notes : mapping
        Why an answer is undecided, or that it has fewer digits than were asked for, by its key.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from exactchain import load_family, make_atlas
    >>> with TemporaryDirectory() as folder:
    ...     summary = make_atlas(load_family("gibson-wexler"), folder).targets["L5"]
    >>> summary.mean_success, summary.never
    (19/30, ['L2', 'L4'])
    """

    target: str
    learnable: bool | None
    mean_success: Value | None
    mean_expected_examples_given_success: Value | None
    at_target: Value | None
    traps: tuple[tuple[str, ...], ...] = field(repr=False)
    misset: Mapping[str, int] = field(repr=False)
    overall: Mapping[str, Value | int | None] = field(repr=False)
    notes: Mapping[str, str] = field(repr=False)
    _grammars: Sequence[str] = field(repr=False)
    _success_bytes: bytes = field(repr=False)

    @property
    def always(self) -> list[str]:
        """The starts from which the learner always succeeds."""
        return self._starts(ALWAYS)

    @property
    def never(self) -> list[str]:
        """The starts from which it never succeeds."""
        return self._starts(NEVER)

    def _starts(self, level: int) -> list[str]:
        if self.learnable is None:
            raise UndecidedError(NO_CHAIN)
        pairs = zip(self._grammars, self._success_bytes, strict=True)
        return [grammar for grammar, own in pairs if own == level]


@dataclass(frozen=True)
class Job:
    """The work of an atlas. The target of ``system`` is a stand-in.

    ``noise_sources`` has the share of each source of noise, if the user has named them.
    """

    system: LearningSystem
    noise_sources: Mixture | None
    keys: tuple[str, ...]
    confidence: sympy.Rational
    digits: int | None
    each_start: bool

    def system_for(self, target: str) -> LearningSystem:
        # The learner is taken as it was loaded, since a worker may not have its files.
        system = dataclasses.replace(
            self.system, target=target, learner=resolved(self.system).learner
        )
        if self.noise_sources is None:
            return system
        others = {source: x for source, x in self.noise_sources.items() if source != target}
        return dataclasses.replace(system, noise=others)

    def __call__(self, target: str) -> Record:
        system = self.system_for(target)
        questions = SystemQuestions(system, confidence=self.confidence, digits=self.digits)
        record: Record = {"traps": [], "misset": {}, "outlook": ""}
        if not resolved(system).learner._own_answers():
            record = self._from_the_chain(questions)
        for key in self.keys:
            try:
                if key not in record:
                    self._enter(record, questions, QUANTITIES[key])
            except TimeLimitError:
                raise  # The target is not saved, so a later run does it whole.
            except (UndecidedError, LimitError) as reason:
                record.setdefault("notes", {})[key] = str(reason)
        return record

    def _from_the_chain(self, questions: SystemQuestions) -> Record:
        """What every atlas has, unless its learner answers for itself without a chain."""
        system = questions.system
        if _KEPT_BY_MERGING.issuperset(self.keys) and (graph := FlipGraph.of(resolved(system))):
            merged = graph.merged(for_success_alone=set(self.keys) <= {"success"})
            questions.convergence = Convergence(*merged, digits=self.digits)
            traps = graph.traps
            held: Sequence[Sequence[Hypothesis]] = traps
        else:
            traps, held = questions.answer(_quantities.traps), _held_in_traps(questions.convergence)
        record: Record = {
            "traps": traps,
            "misset": _traps_with_wrong_values(system, held),
            "outlook": _success_bytes(questions).hex(),
        }
        self._enter(record, questions, _quantities.success)
        return record

    def _enter(self, record: Record, questions: SystemQuestions, quantity: Quantity) -> None:
        value = questions.value(quantity)
        record[quantity.key] = _written(value)
        if note := questions.shortfall(quantity, value):
            record.setdefault("notes", {})[quantity.key] = note
        if self.each_start and quantity.shape == BY_START:
            record.setdefault("each_start", {})[quantity.key] = _packed(questions, quantity)


def summary_of(
    target: str, record: Record, grammars: Sequence[str], quantities: Iterable[Quantity]
) -> TargetSummary:
    levels = bytes.fromhex(record["outlook"])
    overall = {"success": _read(record["success"]) if levels else None}
    for quantity in quantities:
        value = _read(record.get(quantity.key))
        is_whole = quantity.shape == COUNT and isinstance(value, sympy.Integer)
        overall[quantity.key] = int(value) if is_whole else value
    return TargetSummary(
        target,
        levels.count(ALWAYS) == len(grammars) if levels else None,
        overall["success"],
        overall.get("expected_examples_given_success"),
        overall.get("limit"),
        tuple(map(tuple, record["traps"])),
        record["misset"],
        overall,
        {key: respelled(reason) for key, reason in dict(record.get("notes", {})).items()},
        grammars,
        levels,
    )


def values_of(record: Record, grammars: Sequence[str]) -> dict[str, dict[str, Value | None]]:
    unpacked = {}
    for key, packed in record["each_start"].items():
        values = list(map(_read, packed["values"]))
        unpacked[key] = {g: values[at] for g, at in zip(grammars, packed["places"], strict=True)}
    return unpacked


def _start_states(questions: SystemQuestions) -> list[int]:
    """The state in which each grammar begins. A learner with one start begins there always."""
    starts, grammars = questions.convergence.process.starts, questions.system.family.grammars
    if len(starts) == 1:
        return list(starts.values()) * len(grammars)
    if tuple(starts) == grammars:
        return list(starts.values())
    if starts.keys() != set(grammars):
        raise InputError("an atlas needs a learner with one start, or with one for each grammar")
    return [starts[grammar] for grammar in grammars]


def _success_bytes(questions: SystemQuestions) -> bytes:
    settling, states = questions.convergence.settling, _start_states(questions)
    levels, chances = [NEVER] * len(settling.kernel.states), settling.probability
    for i in settling.certain:
        levels[i] = ALWAYS
    for i in settling.possible - settling.certain:
        levels[i] = min(max(round(float(chances[i]) * ALWAYS), NEVER + 1), ALWAYS - 1)
    return bytes(map(levels.__getitem__, states))


def _held_in_traps(convergence: Convergence) -> list[list[Hypothesis]]:
    process = convergence.process
    return [
        [held for i in block for held in process.names_in(process.hypotheses[i])]
        for block in convergence.traps
    ]


def _traps_with_wrong_values(
    system: LearningSystem, traps: Sequence[Sequence[Hypothesis]]
) -> dict[str, int]:
    family, counts = system.family, {}
    right = [family.settings[grammar] for grammar in resolved(system).successful]
    held = [setting_in(family, hypothesis) for trap in traps for hypothesis in trap]
    trap_of = [number for number, trap in enumerate(traps) for _ in trap]
    for place, parameter in enumerate(family.parameters):
        values = set(map(itemgetter(place), right))
        is_right = map(values.__contains__, map(itemgetter(place), held))
        counts[parameter] = len(traps) - len(set(compress(trap_of, is_right)))
    return counts


def _packed(questions: SystemQuestions, quantity: Quantity) -> Record:
    """The values from each start. They are few, so each is written once and then pointed to."""
    questions = questions.suited_to(quantity)
    convergence = questions.convergence
    one, states = convergence.kernel.field.one, _start_states(questions)
    if quantity.key.endswith("success"):  # It is the same from all starts that cannot succeed.
        possible = convergence.settling.possible
        failing = next((i for i in states if i not in possible), 0)
        states = [i if i in possible else failing for i in states]
    distinct: dict[Value | None, int] = {}

    @cache
    def place(state: int) -> int:
        return distinct.setdefault(quantity.compute(questions, {state: one}), len(distinct))

    places = list(map(place, states))
    return {"values": list(map(_written, distinct)), "places": places}


def _written(value: Value | None) -> Any:
    if isinstance(value, Enclosure):
        return {"lower": spell(value.lower), "upper": spell(value.upper)}
    return None if value is None else spell(value)


def _read(written: Any) -> Any:
    if isinstance(written, dict):
        return Enclosure(read_value(written["lower"]), read_value(written["upper"]))
    return None if written is None else read_value(written)
