"""Whether a PMCFG derives an item, which takes far less work than finding every derivation."""

from collections import defaultdict
from collections.abc import Iterator

from exactchain.languages.cfg._forest import FOREST_SIZE
from exactchain.languages.pmcfg._patterns import COMMA, matches
from exactchain.languages.pmcfg._pmcfg_forest import Expansions, Item

_Step = tuple[Item, list[Item]]
"""An item, and the items from which one clause would derive it."""


class Recogniser:
    """A depth-first search that stops at the first derivation, and keeps its work for the next.

    A step waits for the first item of its body that is not yet derived, so cycles do no harm.
    """

    def __init__(self, expansions: Expansions) -> None:
        self._expansions = expansions
        self._tried: set[Item] = set()
        self._derived: set[Item] = set()
        self._waiting: dict[Item, list[_Step]] = defaultdict(list)
        self._agenda: list[Iterator[_Step]] = []

    def derives(self, root: Item) -> bool:
        agenda, derived, size = self._agenda, self._derived, 0
        self._try(root)
        while agenda and root not in derived:
            if (step := next(agenda[-1], None)) is None:
                agenda.pop()
                continue
            FOREST_SIZE.check(size := size + 1)
            item, body = step
            for part in body:
                if part not in derived:
                    self._waiting[part].append(step)
                    self._try(part)
                    break
            else:
                derived.add(item)
                agenda.append(iter(self._waiting.pop(item, ())))
        return root in derived

    def _try(self, item: Item) -> None:
        if item not in self._tried:
            self._tried.add(item)
            self._agenda.append(self._steps(item))

    def _steps(self, item: Item) -> Iterator[_Step]:
        for clause, shape, bounds in self._expansions.get(item[0], ()):
            for values in matches(shape, item[1], bounds):
                spans = clause.arguments
                yield item, [(name, COMMA.join(values[s.start : s.stop])) for name, s in spans]
                if item in self._derived:
                    return
