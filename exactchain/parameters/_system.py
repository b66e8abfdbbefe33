"""A learning system: a family, a target, a learner, and what the learner hears."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property
from typing import Any, Literal, get_args

import sympy

from exactchain._arguments import as_count, require_type
from exactchain._errors import InputError, located, unknown
from exactchain.algebra.values._domain import positive_where
from exactchain.algebra.values._expressions import exact, simplest, substituted, substitution
from exactchain.algebra.values._field import Field
from exactchain.algebra.values._printing import spell
from exactchain.algebra.values._values import ValueLike
from exactchain.languages._distributions import (
    Distribution,
    Outside,
    as_distribution,
    given_weights,
    probabilities,
)
from exactchain.languages._sentences import Sentence
from exactchain.parameters._mixtures import Mixture, MixtureLike, as_mixture, shares_of, with_values
from exactchain.parameters.families._family import Family
from exactchain.parameters.learners._learner import Learner, UnsuitedError
from exactchain.parameters.learners._registry import as_learner
from exactchain.parameters.learners._walker import LearnerInFamily, own_weights

Criterion = Literal["language", "grammar", "superset"]


@dataclass(frozen=True)
class LearningSystem:
    """All that decides a learner's Markov chain: grammars, a target, a learner and its input.

    Parameters
    ----------
    family : Family
        The grammars among which the learner chooses.
    target : str
        The grammar that the learner hears, by name or by bit string.
    learner : Learner or str, default "tla"
        A learner, or its name with any settings, such as ``"counting:k=3"``.
    distribution : Distribution or mapping, optional
        How often each sentence of the target is heard. By default all are equally likely.
    noise : value or mapping, default 0
        The share of the input that the other grammars supply evenly, or a share for each source.
        A share may be a symbol.
    start : str or mapping, optional
        The grammar that the learner starts with, or a mixture such as ``{"L1": 0.9, "L2": 0.1}``.
        Without it, means are over a uniform start, and guarantees hold from the worst start.
    criterion : {"language", "grammar", "superset"}, default "language"
        Which grammars count as success: those with the target's language, the target alone, or
        those whose language includes the target's.
    values : mapping of str to value, optional
        Values for some of the symbols, the learner's among them. They are put in before anything is
        solved.
    outside : {"refuse", "drop", "keep"}, default "refuse"
        What becomes of sentences that the distribution has and the target lacks. Those that are
        kept are heard as noise.
    first : sequence of (int, Distribution or mapping or None), optional
        Stages of input that come before ``distribution``: each a number of examples, and the
        distribution that they are drawn from, or None for the uniform one. All have the same noise.

    Raises
    ------
    InputError
        If the target, the criterion or the value of ``outside`` is unknown. Most other arguments
        are checked when the system is first used.

    References
    ----------
    Partha Niyogi and Robert C. Berwick (1996), "A language learning model for finite parameter
    spaces", section 2.

    Examples
    --------
    >>> from exactchain import LearningSystem, analyze, load_family
    >>> system = LearningSystem(load_family("gibson-wexler"), "L5", start="L3")
    >>> analyze(system, only="success").overall["success"]
    2/5
    """

    family: Family
    target: str
    _: KW_ONLY
    learner: Learner | str = "tla"
    distribution: Distribution | None = None
    noise: ValueLike | MixtureLike = 0
    start: MixtureLike | None = None
    criterion: Criterion = "language"
    values: Mapping[str, ValueLike] = field(default_factory=dict)
    outside: Outside = "refuse"
    first: Sequence[tuple[int, Distribution | None]] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.family, Family):
            raise InputError("expected a Family; load_family finds one by its name", "`family=`")
        object.__setattr__(self, "distribution", as_distribution(self.distribution))
        object.__setattr__(self, "first", tuple(map(_as_stage, self.first)))
        object.__setattr__(self, "family", self.family._part_for(self))
        object.__setattr__(self, "target", self.family.grammar(self.target))
        for option, choices in ("criterion", Criterion), ("outside", Outside):
            if getattr(self, option) not in get_args(choices):
                raise unknown(f"value of `{option}=`", getattr(self, option), get_args(choices))

    @cached_property
    def _resolved(self) -> "Resolved":
        return _resolve(self)

    @cached_property
    def _learner_weights(self) -> frozenset[sympy.Expr]:
        return _learner_weights(self)


def _as_stage(given: Any) -> tuple[int, Distribution | None]:
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError("each stage is a number of examples and a distribution", "`first=`")
    return as_count(given[0], "first"), as_distribution(given[1])


Heard = dict[Sentence, sympy.Expr]
"""The probability of each sentence."""


@dataclass(frozen=True, eq=False)
class Resolved:
    """A system with its names looked up and its symbols set.

    The learner hears each of ``first`` for its number of examples, and from then on ``last``.
    ``given_last`` is that, or None for the target's uniform speech, which is listed only if needed.
    ``sources`` has the share of each grammar in the input, and ``successful`` the grammars that
    meet the criterion. ``given_weights`` are those that are known without running the learner.
    """

    system: LearningSystem
    family: Family
    target: str
    learner: Learner
    walker: LearnerInFamily
    first: tuple[tuple[int, Heard], ...]
    given_last: Heard | None
    sources: Mixture
    start: Mixture | None
    successful: frozenset[str]
    given_weights: frozenset[sympy.Expr]

    @cached_property
    def last(self) -> Heard:
        return self.family.uniform(self.target) if self.given_last is None else self.given_last

    @property
    def heard(self) -> Heard:
        """The one distribution of the input, for the work that knows nothing of stages."""
        if self.first:
            raise UnsuitedError("this needs one distribution, and not the stages of `first=`")
        return self.last

    @cached_property
    def field(self) -> Field:
        return Field.containing(self._weights)

    @cached_property
    def assumptions(self) -> tuple[sympy.Expr, ...]:
        return positive_where(self._weights)

    def is_successful(self, state: Any) -> bool:
        return self.walker.learner.is_successful(self.family, state, self.target, self.successful)

    @cached_property
    def _weights(self) -> frozenset[sympy.Expr]:
        return self.given_weights.union(map(self.walker.probability, self.system._learner_weights))


def resolved(system: LearningSystem) -> Resolved:
    require_type(system, LearningSystem, "system")
    return system._resolved


def symbols_of(system: LearningSystem) -> set[str]:
    """The names of the symbols in a system, before any is given a value."""
    own = Field.containing(system._learner_weights).symbols
    return {symbol.name for symbol in (*_as_written(system, as_learner(system.learner))[2], *own)}


def _distributions(system: LearningSystem) -> list[Distribution | None]:
    return [*(distribution for _, distribution in system.first), system.distribution]


def _as_written(
    system: LearningSystem, learner: Learner
) -> tuple[Mixture, Mixture, tuple[sympy.Symbol, ...]]:
    """The sources of the input, the start, and the symbols outside the learner's code."""
    family, start = system.family, {}
    with located("`noise=`"):
        sources = _sources(family, system.target, system.noise)
    if system.start is not None:
        names = learner.starts(family) if type(learner).starts is not Learner.starts else {}
        with located("`start=`"):
            start = as_mixture(
                family, system.start, () if names.keys() == family.languages.keys() else names
            )
    weights = {*sources.values(), *start.values(), *learner._weights()}
    weights.update(*(given_weights(each, {}) for each in _distributions(system)))
    return sources, start, Field.containing(weights).symbols


def _learner_weights(system: LearningSystem) -> frozenset[sympy.Expr]:
    """The formulas among the probabilities of a user's learner. Finding them runs it."""
    family, learner = system.family, as_learner(system.learner)
    if type(learner).__module__.startswith("exactchain.") or learner.why_no_chain():
        return frozenset()
    sources = _sources(family, system.target, system.noise)
    sentences = set().union(*{family.languages[grammar] for grammar in sources})
    if system.outside == "keep":
        for distribution in filter(None, _distributions(system)):
            sentences.update(*(group.sentences for group in distribution._groups))
    return frozenset(own_weights(LearnerInFamily(learner, family), sentences))


def _resolve(system: LearningSystem) -> Resolved:
    family, target, learner = system.family, system.target, as_learner(system.learner)
    sources, start, symbols = _as_written(system, learner)
    if not set(map(str, system.values)) <= set(map(str, symbols)):
        symbols += Field.containing(system._learner_weights).symbols
    values = substitution(system.values, symbols)
    with located("`noise=`"):
        sources = with_values(sources, values)
    with located("`start=`"):
        start = with_values(start, values)

    def heard(distribution: Distribution | None) -> Heard:
        spoken = speech(family, target, distribution, values, system.outside)
        return heard_from(family, sources, {target: spoken})

    own = [substituted(weight, values) for weight in learner._weights()]
    if any(weight.is_negative for weight in own):
        raise InputError("one of the learner's probabilities becomes negative", "`values=`")
    return Resolved(
        system,
        family,
        target,
        learner,
        LearnerInFamily(learner, family, values=values),
        tuple((examples, heard(each)) for examples, each in system.first if examples),
        None if system.distribution is None and len(sources) == 1 else heard(system.distribution),
        sources,
        start or None,
        successful_grammars(family, target, system.criterion),
        frozenset([*sources.values(), *start.values(), *own]).union(
            *(given_weights(each, values) for each in _distributions(system))
        ),
    )


def _sources(family: Family, target: str, noise: ValueLike | MixtureLike) -> Mixture:
    if isinstance(noise, Mapping) or (isinstance(noise, str) and "=" in noise):
        shares = shares_of(family, noise)
        if target in shares:
            raise InputError(f"{target} is the target, which supplies whatever the noise leaves")
    else:
        level = exact(noise)
        others = [grammar for grammar in family.grammars if grammar != target] if level else []
        if level and not others:
            raise InputError("the family has no other grammar to supply noise")
        shares = dict.fromkeys(others, level / len(others)) if level else {}
    total = simplest(sympy.Add(*shares.values()))
    if total.is_number and not 0 <= total <= 1:
        raise InputError(f"the share of noise must lie between 0 and 1, not at {spell(total)}")
    return {target: 1 - total, **shares}


def speech(
    family: Family,
    grammar: str,
    distribution: Distribution | None,
    values: Mapping[sympy.Symbol, sympy.Expr],
    outside: Outside,
) -> dict[Sentence, sympy.Expr]:
    """The probability of each sentence from a speaker of ``grammar``."""
    if distribution is None:
        return family.uniform(grammar)
    return probabilities(distribution, family.languages[grammar], values, outside, grammar)


def heard_from(
    family: Family, sources: Mixture, spoken: Mapping[str, dict[Sentence, sympy.Expr]]
) -> dict[Sentence, sympy.Expr]:
    """P(sentence) = Σ share · P_source(sentence), where sources not in ``spoken`` are uniform."""
    if len(sources) == 1 and sources.keys() <= spoken.keys():
        return spoken[next(iter(sources))]
    field = Field.containing({*sources.values(), *(p for s in spoken.values() for p in s.values())})
    # Thousands of sources have few weights among them, so their sentences are counted first.
    tallies: dict[sympy.Expr, Counter[Sentence]] = defaultdict(Counter)
    for grammar, share in sources.items():
        if grammar in spoken:
            for sentence, probability in spoken[grammar].items():
                tallies[share * probability][sentence] += 1
        elif counts := family.derivations.get(grammar):
            tallies[share / sum(counts.values())].update(counts)
        else:
            tallies[share / len(family.languages[grammar])].update(family.languages[grammar])
    terms = defaultdict(list)
    for position, tally in enumerate(tallies.values()):
        for sentence, count in tally.items():
            terms[sentence].append((position, count))
    weights = list(map(field.scalar, tallies))
    total = cache(lambda *pairs: field.value(field.sum(weights[at] * count for at, count in pairs)))
    return {sentence: total(*terms[sentence]) for sentence in sorted(terms)}


def successful_grammars(family: Family, target: str, criterion: Criterion) -> frozenset[str]:
    if criterion == "grammar":
        return frozenset({target})
    wanted = family.languages[target]
    if criterion == "language":
        return frozenset(family._by_language[wanted])
    return frozenset().union(
        *(same for each, same in family._by_language.items() if wanted <= each)
    )
