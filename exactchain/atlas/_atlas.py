"""An atlas as it is read from its folder: every target of a family, from every start."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import sympy
from numpy.typing import NDArray

from exactchain._errors import InputError, UndecidedError, unknown
from exactchain._progress import tracked
from exactchain._result import Result
from exactchain.algebra.values._values import Value
from exactchain.atlas._folder import Folder
from exactchain.atlas._targets import (
    ALWAYS,
    NEVER,
    NO_CHAIN,
    TargetSummary,
    summary_of,
    values_of,
)
from exactchain.formats._files import PathLike
from exactchain.markov._questions import as_confidence


@dataclass(frozen=True)
class Atlas(Result):
    """The analysis of the targets of a family from every start, as kept in a folder.

    Attributes
    ----------
    family, learner, criterion : str
        What the atlas was made from.
    targets : mapping
        A `TargetSummary` for each target that the folder holds.
    notes : mapping
        Under ``"targets"``, why some that were asked for are missing.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from exactchain import load_family, make_atlas
    >>> with TemporaryDirectory() as folder:
    ...     atlas = make_atlas(load_family("gibson-wexler"), folder)
    >>> atlas.pairs, atlas.may_fail, atlas.must_fail
    (56, 12, 6)
    """

    family: str
    learner: str
    criterion: str
    targets: Mapping[str, TargetSummary] = field(repr=False)
    _folder: Folder = field(repr=False)
    notes: Mapping[str, str] = field(default_factory=dict, repr=False)

    def from_each_start(self, target: str | int) -> dict[str, dict[str, Value | None]]:
        """Read one target's answers from each start.

        Parameters
        ----------
        target : str or int
            One of ``targets``.

        Returns
        -------
        dict
            ``{key: {start: value}}``, for each quantity that has a value from each start.

        Raises
        ------
        InputError
            If the atlas lacks the target, or was made without ``each_start``.

        Examples
        --------
        >>> from tempfile import TemporaryDirectory
        >>> from exactchain import load_family, make_atlas
        >>> with TemporaryDirectory() as folder:
        ...     atlas = make_atlas(load_family("gibson-wexler"), folder, each_start=True)
        ...     atlas.from_each_start("L5")["success"]["L3"]
        2/5
        """
        if str(target) not in self.targets:
            raise unknown("target", str(target), self.targets)
        if not self._folder.inputs["each_start"]:
            raise InputError(
                "this atlas has no values for each start; make one with `each_start=True`"
            )
        return values_of(self._folder.read(str(target)), self._folder.grammars)

    @property
    def confidence(self) -> sympy.Rational | None:
        """The confidence of the sample complexities, if the atlas has any."""
        stored = self._folder.inputs.get("confidence")
        return None if stored is None else as_confidence(stored)

    @property
    def pairs(self) -> int:
        """The number of pairs of a target and a start other than it."""
        return len(self.targets) * (len(self._folder.grammars) - 1)

    @property
    def may_fail(self) -> int:
        """The number of those pairs whose probability of success is below 1."""
        return int(
            (self._success_bytes != ALWAYS).sum() - (self._own_success_bytes != ALWAYS).sum()
        )

    @property
    def must_fail(self) -> int:
        """The number of those pairs whose probability of success is 0."""
        return int((self._success_bytes == NEVER).sum() - (self._own_success_bytes == NEVER).sum())

    @property
    def safest_starts(self) -> dict[str, tuple[int, int]]:
        """For each start, how many targets it always and never learns. The safest come first."""
        always, never = ((self._success_bytes == x).sum(axis=0).tolist() for x in (ALWAYS, NEVER))
        counts = zip(self._folder.grammars, zip(always, never, strict=True), strict=True)
        return dict(sorted(counts, key=lambda item: (-item[1][0], item[1][1])))

    @property
    def defaults(self) -> dict[str, dict[str, sympy.Rational]]:
        """For a parameter's value: the share of targets always learned, over the starts with it."""
        starts, settings = self.safest_starts, self._folder.settings
        shares: dict[str, dict[str, sympy.Rational]] = {}
        for place, (parameter, values) in enumerate(self._folder.parameters.items()):
            counts = {v: [starts[g][0] for g in starts if settings[g][place] == v] for v in values}
            shares[parameter] = {
                value: sympy.Rational(sum(always), len(always) * len(self.targets))
                for value, always in counts.items()
                if always
            }
        return shares

    @property
    def misset(self) -> dict[str, int]:
        """For each parameter, the number of traps of all targets that hold it at a wrong value."""
        if not has_chains(self):
            raise UndecidedError(NO_CHAIN)
        summaries = self.targets.values()
        return {name: sum(s.misset[name] for s in summaries) for name in self._folder.parameters}

    @cached_property
    def _success_bytes(self) -> NDArray[np.uint8]:
        if not has_chains(self):
            raise UndecidedError(NO_CHAIN)
        rows = b"".join(summary._success_bytes for summary in self.targets.values())
        return np.frombuffer(rows, np.uint8).reshape(len(self.targets), -1)

    @property
    def _own_success_bytes(self) -> NDArray[np.uint8]:
        position = {grammar: i for i, grammar in enumerate(self._folder.grammars)}
        return self._success_bytes[range(len(self.targets)), [position[t] for t in self.targets]]


def load_atlas(folder: PathLike) -> Atlas:
    """Read the atlas in a folder, as far as it has been made.

    Parameters
    ----------
    folder : path
        A folder that `make_atlas` has written to.

    Returns
    -------
    Atlas

    Raises
    ------
    InputError
        If the folder holds no atlas, no finished target, or a damaged file.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from exactchain import load_family, make_atlas
    >>> with TemporaryDirectory() as folder:
    ...     _ = make_atlas(load_family("gibson-wexler"), folder, targets=["L5"])
    ...     list(load_atlas(folder).targets)
    ['L5']
    """
    return atlas_in(Folder.opened(folder))


def atlas_in(store: Folder) -> Atlas:
    solved: dict[int, TargetSummary] = {}
    targets, quantities = {}, store.quantities
    for target in tracked(store.grammars, "Reading targets", len(store.grammars)):
        number = store.solved_as[target]
        if number not in solved and store.has(target):
            try:
                solved[number] = summary_of(target, store.read(target), store.grammars, quantities)
            except (KeyError, TypeError, ValueError):
                raise store.damaged(target) from None
        if number in solved:
            targets[target] = dataclasses.replace(solved[number], target=target)
    if not targets:
        raise InputError("the atlas has no target yet", str(store.path))
    inputs = store.inputs
    return Atlas(inputs["family"], inputs["learner"], inputs["criterion"], targets, store)


def has_chains(atlas: Atlas) -> bool:
    return all(summary.learnable is not None for summary in atlas.targets.values())
