"""Making an atlas: the targets that its folder lacks are solved and saved."""

import dataclasses
from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial

import sympy

from exactchain._arguments import as_count, require_type, respelled
from exactchain._errors import InputError, TimeLimitError, located
from exactchain._limits import moved_limits
from exactchain._progress import tracked
from exactchain._time_limit import interruptible, time_limited
from exactchain._workers import Answers, cores, shared_out
from exactchain.algebra.values._expressions import substitution
from exactchain.algebra.values._field import Field
from exactchain.algebra.values._precision import Precision
from exactchain.algebra.values._values import ValueLike
from exactchain.atlas._atlas import Atlas, atlas_in
from exactchain.atlas._folder import SUMMARY, Folder, stored_keys
from exactchain.atlas._summary import summary_csv
from exactchain.atlas._targets import (
    Job,
    Record,
)
from exactchain.formats._files import PathLike, write_text
from exactchain.languages._distributions import (
    Distribution,
    DistributionLike,
    Outside,
    as_distribution,
    given_weights,
)
from exactchain.markov._quantities import QUANTITIES, chosen, offered_by
from exactchain.markov._questions import USUAL_CONFIDENCE, FrontEnd, as_confidence
from exactchain.parameters._mixtures import Mixture, MixtureLike, shares_of, with_values
from exactchain.parameters._system import Criterion, LearningSystem, resolved
from exactchain.parameters.families._family import Family
from exactchain.parameters.learners._learner import Learner
from exactchain.parameters.learners._registry import LEARNERS, PAPER_LEARNERS

_WORTH_WORKERS = 64


def make_atlas(
    family: Family,
    folder: PathLike,
    *,
    learner: Learner | str = "tla",
    distribution: DistributionLike | None = None,
    outside: Outside = "drop",
    noise: ValueLike | MixtureLike = 0,
    criterion: Criterion = "language",
    values: Mapping[str, ValueLike] | None = None,
    targets: Iterable[str | int] | None = None,
    only: Iterable[str] | None = None,
    confidence: ValueLike | None = None,
    digits: int | None = None,
    each_start: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    time_limit: float | None = None,
) -> Atlas:
    """Analyse the targets of a family from every start, and save the answers in a folder.

    The targets that the folder already holds are kept, so a run that was cut short can resume.

    Parameters
    ----------
    family : Family
        The grammars, each of which is a target and a start.
    folder : path
        Where the atlas is kept. It gets a ``summary.csv`` with a row for each target.
    learner, distribution, criterion, values
        As in `LearningSystem`.
    outside : {"drop", "keep", "refuse"}, default "drop"
        What becomes of the sentences of ``distribution`` that a target lacks.
    noise : number, str or mapping, default 0
        The share of the input that the other grammars supply evenly, or a share for each source.
        A source is no noise to itself: when it is the target, its share is left out.
    targets : iterable, optional
        The targets to analyse; by default all.
    only : iterable of str, optional
        The quantities to compute. The usual ones are ``success``, which is always computed,
        ``expected_examples_given_success`` and ``limit``.
    confidence : number or str, optional
        Also compute the sample complexity, at this confidence. If only ``only`` asks for it, the
        confidence is 0.95.
    digits : int, optional
        Give enclosures with so many proved digits in place of exact values.
    each_start : bool, default False
        Whether to save the values from each start as well as their means.
    workers : int, optional
        The number of processes; by default one for each core, unless the family is small.
    scheduler : str, optional
        The address of a Dask cluster to run on.
    time_limit : float, optional
        The seconds allowed. When they run out, the atlas has the targets that were finished.

    Returns
    -------
    Atlas

    Raises
    ------
    InputError
        If a symbol has no value, or the folder holds an atlas made from other inputs.
    LimitError
        If a chain is too large, or the time runs out before any target is finished.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from exactchain import load_family
    >>> with TemporaryDirectory() as folder:
    ...     atlas = make_atlas(load_family("gibson-wexler"), folder, confidence="0.95")
    >>> atlas.targets["L1"].overall["sample_complexity"]
    72
    """
    require_type(family, Family, "family", "load_family finds one by its name")
    wanted = family.grammars if targets is None else list(map(family.grammar, targets))
    if not wanted:
        raise InputError("an atlas needs at least one target", "`targets=`")
    workers = None if workers is None else as_count(workers, "workers", least=1)
    digits = None if digits is None else as_count(digits, "digits", least=1)
    distribution = as_distribution(distribution)
    with time_limited(time_limit):
        sources, values = _noise_sources(family, noise, distribution, values or {})
        system = LearningSystem(
            family,
            wanted[0],
            learner=learner,
            distribution=distribution,
            noise=noise if sources is None else 0,
            criterion=criterion,
            values=values,
            outside=outside,
        )
        if symbols := resolved(system).field.symbols:
            raise _needs_a_value(symbols[0])
        Precision.asked(digits, resolved(system).field)
        if not only and (own := resolved(system).learner._own_answers()):
            only = [key for key in offered_by(FrontEnd.ATLAS) if key in own]
        keys = _keys(only, folder, with_confidence=confidence is not None)
        level = USUAL_CONFIDENCE if confidence is None else as_confidence(confidence)
        job = Job(system, sources, keys, level, digits, each_start)
        store = Folder.made_for(folder, job)
        notes = _fill(store, job, wanted, workers, scheduler)
    atlas = dataclasses.replace(atlas_in(store), notes=notes)
    write_text(store.path / SUMMARY, summary_csv(atlas))
    return atlas


def _noise_sources(
    family: Family,
    noise: ValueLike | MixtureLike,
    distribution: Distribution | None,
    values: Mapping[str, ValueLike],
) -> tuple[Mixture | None, Mapping[str, ValueLike]]:
    """The share of each source, if ``noise`` names them, and the values that are still needed."""
    if not (isinstance(noise, Mapping) or (isinstance(noise, str) and "=" in noise)):
        return None, values
    with located("`noise=`"):
        written = shares_of(family, noise)
    weights = given_weights(distribution, {})
    settled = substitution(values, Field.containing([*written.values(), *weights]).symbols)
    with located("`noise=`"):
        shares = with_values(written, settled)
        if symbols := Field.containing(shares.values()).symbols:
            raise _needs_a_value(symbols[0])
        if (total := sum(shares.values())) > 1:
            raise InputError(f"the share of noise must lie between 0 and 1, not at {total}")
    needed = Field.containing(weights).symbols
    return shares, {symbol.name: x for symbol, x in settled.items() if symbol in needed}


def _needs_a_value(symbol: sympy.Symbol) -> InputError:
    return InputError(f"an atlas needs numbers; give {symbol} one with `values=`")


def _keys(
    only: Iterable[str] | None, folder: PathLike, *, with_confidence: bool
) -> tuple[str, ...]:
    def keys(names: Iterable[str] | None) -> tuple[str, ...]:
        return tuple(quantity.key for quantity in chosen(FrontEnd.ATLAS, names))

    asked = keys(only)
    if with_confidence and not any("confidence" in QUANTITIES[key].takes for key in asked):
        return keys([*asked, "sample_complexity"])
    # "all" grows with the table, and must still resume a folder that a smaller table began.
    if asked == keys("all") and set(stored := stored_keys(folder)).issuperset(keys("usual")):
        return stored
    return asked


def _fill(
    store: Folder, job: Job, wanted: Iterable[str], workers: int | None, scheduler: str | None
) -> dict[str, str]:
    """Solve the targets that the folder lacks. Returns the note on any that are left."""

    def is_done(target: str) -> bool:
        # An answer that passed a limit may be found once the user has moved it.
        return store.has(target) and not (moved_limits() and "notes" in store.read(target))

    solved_as = dict.fromkeys(store.grammars[store.solved_as[target]] for target in wanted)
    missing = [target for target in solved_as if not is_done(target)]
    way_out = "stop it and resume later, ask for less with `only=` or `digits=`"
    try:
        with interruptible(), closing(_answers(job, missing, workers, scheduler)) as answers:
            for target, record in tracked(answers, "The atlas", len(missing), way_out):
                store.write(target, record)
    except TimeLimitError as error:
        if not any(map(store.has, store.grammars)):
            raise
        return {"targets": respelled(f"{error.cause}, or run it again to go on from here")}
    return {}


def _answers(job: Job, targets: list[str], workers: int | None, scheduler: str | None) -> Answers:
    if workers is None:
        kind = type(resolved(job.system).learner)
        has_memory = kind in LEARNERS.values() and kind not in PAPER_LEARNERS.values()
        is_quick = len(job.system.family.grammars) < _WORTH_WORKERS and not has_memory
        workers = 1 if is_quick else cores()
    way_out = "run it again to go on from here"
    return shared_out(partial(_solved, job), targets, workers, scheduler, way_out)


def _solved(job: Job, target: str) -> Record:
    with located(f"target {target}"):
        return job(target)
