"""The grammar learners by name, and the two ways to run one: to the end, or a step at a time."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any

from exactchain._errors import InputError, located
from exactchain._progress import tracked
from exactchain._result import Result
from exactchain._settings import configured, described
from exactchain._time_limit import answering, time_limited
from exactchain.inference._grammar_learner import TRACED_STEPS, Given, GrammarLearner, Step
from exactchain.inference._held_out import HeldOut, held_out, held_out_pairs
from exactchain.inference.meanings._meanings import Meanings, as_pair
from exactchain.inference.queries._clark_yoshinaka import ClarkYoshinaka
from exactchain.inference.queries._congruential import Congruential
from exactchain.inference.queries._lattice_learner import Lattice
from exactchain.inference.queries._lstar import LStar
from exactchain.inference.queries._teacher import Teachable, Teacher
from exactchain.inference.samples._anchored import Anchored
from exactchain.inference.samples._bayesian import Bayesian
from exactchain.inference.samples._explanation import Explainer, Explanation
from exactchain.inference.samples._gold import Gold
from exactchain.inference.samples._pdfa import PDFA
from exactchain.inference.samples._reversible import Reversible
from exactchain.inference.samples._skeletons import Skeletons
from exactchain.inference.samples._strong import Strong
from exactchain.inference.samples._substitutable import Substitutable
from exactchain.languages._language import FiniteLanguage, Language
from exactchain.languages._sentences import Sentence, SentenceLike, as_sentence, as_sentences
from exactchain.languages._trees import Tree
from exactchain.languages.cfg._cfg import CFG
from exactchain.languages.distributional._substrings import Substrings
from exactchain.languages.meanings._meaning_grammar import MeaningGrammar

LEARNERS: dict[str, type[GrammarLearner]] = {
    "substitutable": Substitutable,
    "strong": Strong,
    "reversible": Reversible,
    "gold": Gold,
    "lstar": LStar,
    "congruential": Congruential,
    "pmcfg": ClarkYoshinaka,
    "skeletons": Skeletons,
    "pdfa": PDFA,
    "bayesian": Bayesian,
    "lattice": Lattice,
    "anchored": Anchored,
    "meanings": Meanings,
}

Examples = Iterable[SentenceLike] | Iterable[Tree] | Iterable[tuple[SentenceLike, str]]
Candidates = Mapping[str, Language | Iterable[SentenceLike]]

_SOURCES = {
    "sample": "a sample of sentences",
    "trees": "a sample of bracketed trees",
    "pairs": "a sample of sentences with their meanings",
    "teacher": "a teacher (`teacher=`)",
    "candidates": "candidates (`candidates=`)",
}


@dataclass(frozen=True)
class Learned(Result):
    """What a grammar learner ends with. See `learn`.

    Attributes
    ----------
    learner : str
        The learner's name, with its settings.
    hypothesis : Language
        Its last hypothesis.
    sample : tuple of sentences
        The examples that it was given.
    evidence : result or None
        Its working, such as `Primes`, `Posterior` or `Queries`.
    notes : tuple of str
        How far the hypothesis can be trusted.
    trace : tuple of Step
        Every step, if those were asked for.
    explanations : tuple of Explanation
        One for each sentence that was asked about.
    test : HeldOut or None
        How the hypothesis does on held-out sentences, if any were given.

    Examples
    --------
    >>> from exactchain import learn
    >>> learn(["a", "a a"], "reversible:k=1").learner
    'reversible:k=1'
    """

    learner: str
    hypothesis: Language
    sample: tuple[Sentence, ...] = field(repr=False)
    evidence: Result | None = field(repr=False)
    notes: tuple[str, ...]
    trace: tuple[Step, ...] = field(repr=False)
    explanations: tuple[Explanation, ...] = field(repr=False)
    test: HeldOut | None = field(default=None, repr=False)


def learn(
    sample: Examples = (),
    learner: GrammarLearner | str = "substitutable",
    *,
    teacher: Teacher | Teachable | None = None,
    candidates: Candidates | None = None,
    trace: bool = False,
    explain: Iterable[SentenceLike] = (),
    test: Iterable[SentenceLike] | Iterable[tuple[SentenceLike, str]] | None = None,
    time_limit: float | None = None,
) -> Learned:
    """Learn a grammar from a sample, from a teacher, or by choosing among candidates.

    Parameters
    ----------
    sample : iterable of sentences or of Tree, optional
        The examples. A sentence is a string of words separated by spaces, or a sequence of words.
        For the learner ``meanings``, each example is a pair of a sentence and its meaning.
    learner : GrammarLearner or str, default "substitutable"
        A learner, or its name with any settings, such as ``"reversible:k=1"``.
    teacher : Teacher, Language or iterable of sentences, optional
        Who answers the queries of a learner that asks.
    candidates : mapping of str to language, optional
        The languages among which ``gold`` or ``bayesian`` chooses.
    trace : bool, default False
        Whether to learn a step at a time, and keep every step.
    explain : iterable of sentences, optional
        Sentences to trace back to the sample by substitutions. This needs the learner
        ``substitutable`` or ``strong``.
    test : iterable of sentences or of pairs, optional
        Held-out sentences. The result's ``test`` has the share that the hypothesis accepts and, if
        that has probabilities, its perplexity. For the learner ``meanings`` they are pairs, and it
        also has the share that are given exactly their meanings.
    time_limit : float, optional
        The seconds that the work may take. By default there is no limit.

    Returns
    -------
    Learned

    Raises
    ------
    InputError
        If the learner lacks something that it needs, or is given something that it cannot use.
    LimitError
        If the sample is too large for the learner, or the time runs out.

    References
    ----------
    Alexander Clark, "Learnability", a handbook chapter. Each learner's class names its own source.

    Examples
    --------
    >>> from exactchain import learn
    >>> "a a c b b" in learn(["c", "a c b"]).hypothesis
    True
    """
    chosen = as_learner(learner)
    given = given_to(chosen, sample, teacher, candidates)
    questions = as_sentences(explain)
    unseen = None if test is None else _as_held_out(test, chosen)
    if unseen == []:
        raise InputError("there is no sentence", "`test=`")
    tested = None
    untested: dict[str, str] = {}
    with time_limited(time_limit):
        explanations = tuple(map(_explainer(chosen, given), questions)) if questions else ()
        steps = _traced(chosen, given) if trace else []
        last = steps[-1] if trace else chosen.conclude(given)
        if unseen:
            with answering(untested, "test"):
                if isinstance(last.hypothesis, MeaningGrammar) and "pairs" in chosen.needs:
                    tested = held_out_pairs(last.hypothesis, unseen)
                else:
                    tested = held_out(last.hypothesis, unseen)
    reasons = (f"The held-out sentences were not tested: {why}." for why in untested.values())
    return Learned(
        learner_name(chosen),
        last.hypothesis,
        given.sample,
        last.evidence,
        (*last.notes, *reasons),
        tuple(steps),
        explanations,
        tested,
    )


def learning_steps(
    sample: Examples = (),
    learner: GrammarLearner | str = "substitutable",
    *,
    teacher: Teacher | Teachable | None = None,
    candidates: Candidates | None = None,
) -> Iterator[Step]:
    """Take the steps of `learn` one at a time, each only when it is asked for.

    Parameters
    ----------
    sample : iterable of sentences or of Tree, optional
        The examples. A sentence is a string of words separated by spaces, or a sequence of words.
    learner : GrammarLearner or str, default "substitutable"
        A learner, or its name with any settings, such as ``"reversible:k=1"``.
    teacher : Teacher, Language or iterable of sentences, optional
        Who answers the queries of a learner that asks.
    candidates : mapping of str to language, optional
        The languages among which ``gold`` or ``bayesian`` chooses.

    Returns
    -------
    iterator of Step

    Raises
    ------
    InputError
        If the learner lacks something that it needs, or is given something that it cannot use.

    Examples
    --------
    >>> from exactchain import learning_steps
    >>> [step.changed for step in learning_steps(["a", "a a", "a a a"], "reversible:k=1")]
    [True, True, False]
    """
    chosen = as_learner(learner)
    return _with_changes_marked(chosen.steps(given_to(chosen, sample, teacher, candidates)))


def as_learner(learner: GrammarLearner | str) -> GrammarLearner:
    if isinstance(learner, str):
        return configured(learner, LEARNERS, GrammarLearner)
    if not isinstance(learner, GrammarLearner):
        raise InputError("expected a name or an instance of GrammarLearner", "`learner=`")
    return learner


def learner_name(learner: GrammarLearner) -> str:
    return described(learner, LEARNERS)


def given_to(
    learner: GrammarLearner,
    sample: Examples,
    teacher: Teacher | Teachable | None,
    candidates: Candidates | None,
) -> Given:
    """What the user gave, once it is seen to be what the learner works with."""
    if isinstance(sample, str | PurePath):
        raise InputError(_not_a_file("a sample", learner))
    if isinstance(learner, Anchored) and isinstance(sample, CFG):
        raise InputError("a sample is a list of sentences; anchoring tests a grammar")
    if not isinstance(sample, Iterable):
        raise InputError(f"expected a list of sentences, not {type(sample).__name__}", "`sample=`")
    examples: list[Any] = list(sample)
    pairs = list(map(as_pair, examples)) if "pairs" in learner.needs else []
    if pairs:
        examples = [sentence for sentence, _ in pairs]
    trees = tuple(example for example in examples if isinstance(example, Tree))
    given = Given(
        tuple(e.sentence if isinstance(e, Tree) else as_sentence(e) for e in examples),
        trees,
        teacher if teacher is None or isinstance(teacher, Teacher) else Teacher(teacher),
        {
            name: language if isinstance(language, Language) else FiniteLanguage(language)
            for name, language in (candidates or {}).items()
        },
        tuple(meaning for _, meaning in pairs),
    )
    reads = "trees" if "trees" in learner.needs and len(trees) == len(examples) else "sample"
    if pairs:
        reads = "pairs"
    present = {reads: bool(examples), "teacher": teacher is not None, "candidates": candidates}
    name = learner_name(learner)
    for source in learner.needs:
        if not present.get(source):
            raise InputError(f"the learner {name} needs {_SOURCES[source]}{_hint(present)}")
    for other in filter(present.get, present):
        if other not in learner.needs + learner.takes:
            raise InputError(f"the learner {name} has no use for {_SOURCES[other]}{_hint(present)}")
    return given


def _as_held_out(test: Iterable[Any], learner: GrammarLearner) -> list[Any]:
    """Pairs for a learner of pairs, and otherwise sentences."""
    if "pairs" not in learner.needs:
        return list(as_sentences(test))
    with located("`test=`"):
        if isinstance(test, str | PurePath):
            raise InputError(_not_a_file("a test", learner))
        return list(map(as_pair, test))


def _not_a_file(what: str, learner: GrammarLearner) -> str:
    if "pairs" in learner.needs:
        return f"{what} is a list of pairs; load_pairs reads one from a file"
    return f"{what} is a list of sentences; load_sample reads one from a file"


def _hint(present: Mapping[str, object]) -> str:
    """The learners that do work with what was given."""
    sources = set(filter(present.get, present))
    fitting = [
        name
        for name, kind in LEARNERS.items()
        if set(kind.needs) <= sources <= {*kind.needs, *kind.takes}
    ]
    return f"; with what is given, `learner=` can be {', '.join(fitting)}" if fitting else ""


def _traced(learner: GrammarLearner, given: Given) -> list[Step]:
    if learner.steps_by_example:
        TRACED_STEPS.check(len(given.sample))
    steps = []
    for step in tracked(_with_changes_marked(learner.steps(given)), "Stepping"):
        steps.append(step)
        TRACED_STEPS.check(len(steps))
    return steps


def _with_changes_marked(steps: Iterable[Step]) -> Iterator[Step]:
    before = None
    for step in steps:
        yield dataclasses.replace(step, changed=step.hypothesis != before)
        before = step.hypothesis


def _explainer(learner: GrammarLearner, given: Given) -> Callable[[Sentence], Explanation]:
    match learner:
        case Substitutable(k, l):
            return Explainer(Substrings(given.sample, k, l)).explain
        case Strong():
            return Explainer(Substrings(given.sample)).explain
    raise InputError("only the substitutable and strong learners substitute", "`explain=`")
