"""What must be remembered, when an option's outcomes differ and nothing that is sensed says why.

Either a feature of the trial is kept in mind everywhere, or some signs are told apart by the moves
before them, as in McCallum's Utile Suffix Memory (1995). Chance gives no evidence for either.
"""

from math import fsum

from animat.expectancy.default.contexts import Contexts
from animat.expectancy.default.counts import Counts
from animat.expectancy.default.evidence import WINDOWS, Cell, cells, price, total
from animat.expectancy.default.features import Moment, moves_before, sensed
from animat.expectancy.hypotheses import Option, Sign
from animat.hints import Any, Iterator, Job

CASES, ROWS = 80, 240  # The most steps that are looked at: of one option, and of all.
# Memory spreads the counts thin, so it must explain at least this share of what is uncertain.
RENT, RESULT_RENT = 0.3, 0.05


def recollect(contexts: Contexts, first: int) -> "Iterator[tuple[int, dict[str, str]]]":
    """Each row of the log from `first`, with the notes as they were before that step."""
    log, recall = contexts.log, contexts.new_recall()
    while first and not log[first - 1].ended:
        first -= 1
    for row in range(max(first - 1, 0), len(log)):
        yield row, recall.notes
        recall.take(log[row])
        if log[row].ended:
            recall.restart(log[row], sensed(log[row].outcome))
    contexts.recall = recall


def _fresh_tries(log: "list[Moment]") -> "Iterator[tuple[int, Option]]":
    """Each row with its option. To try a door again that was shut in this trial is no evidence."""
    shut = set()  # type: set[Option]
    for row, moment in enumerate(log):
        option = moment.option
        if option not in shut:
            yield row, option
        ways = [link.outcome for link in option.links if link.moves]
        if moment.outcome is not option.context:
            shut.discard(option)
        elif len(ways) == 1 and "endings" not in ways[0].marks:
            shut.add(option)
        shut = set() if moment.ended else shut


class Remembering:
    def __init__(
        self, contexts: Contexts, counts: Counts, results: "list[Any]", stuck: bool
    ) -> None:
        self.contexts, self.network, self.log = contexts, contexts.network, contexts.log
        self.results, self.stuck = results, stuck
        self.outcomes = [(m.outcome.key, result) for m, result in zip(self.log, results)]
        tries = [(row, o) for row, o in _fresh_tries(self.log) if not counts.only_slips(o)]
        self.cells = cells(tries, self.outcomes, CASES)
        self.by_sign = {}  # type: dict[Sign, list[Cell]]
        for cell in self.cells:
            of_results = len({results[row] for row in cell.rows}) == len(set(cell.outcomes))
            cell.rent = cell.uncertainty() * (RESULT_RENT if of_results else RENT)
            self.by_sign.setdefault(self.log[cell.rows[0]].option.context, []).append(cell)
        self.signs = sorted(self.by_sign, key=lambda sign: sign.key)

    def set_windows(self) -> None:
        """Where results come in runs, only the latest tries are to count."""
        for sign in self.signs:
            found = [cell for cell in self.by_sign[sign] if self._earns(cell)]
            weights = [fsum([max(c.drifts[n], -1) for c in found]) for n in range(len(WINDOWS))]
            drifts = max(weights) > (
                -1.5 if "window" in sign.marks else price(len(self.signs) ** 2)
            )
            self.network.mark(sign, "window", drifts and WINDOWS[weights.index(max(weights))])

    def _earns(self, cell: Cell) -> bool:
        return len({self.results[row] for row in cell.rows}) > 1

    def splits(self) -> "Job[list[tuple[float, Sign, int, list[str]]]]":
        """The signs whose past tells, each with its gain, the moves to add, and what drifts."""
        found, keys, settings = [], self.network.action_keys, self.network.settings
        for sign in self.signs:
            known = len([note for note in sign.notes if ">" in note or not note])
            if known >= settings.history_depth or sign.key.endswith("<"):
                continue
            plain = self.network.sign(sensed(sign))
            moving = [keys[o.action] for o in sign.options if o.tries > o.stays]
            readings = [plain.marks.get("drifts", [])] if known else [[], moving, keys]
            ideas = []
            for drifts in [each for n, each in enumerate(readings) if each not in readings[:n]]:
                pasts = [
                    [
                        moves_before(self.log, r, settings.history_depth, drifts, keys)
                        for r in c.rows
                    ]
                    for c in self.by_sign[sign]
                ]
                for depth in range(known + 1, settings.history_depth + 1):
                    groups = [[tuple(past[:depth]) for past in each] for each in pasts]
                    ideas.append(
                        (self._gain(self.by_sign[sign], groups, self.stuck), known - depth, drifts)
                    )
                    yield
            gain, depth, drifts = max(ideas, key=lambda idea: idea[:2])
            if gain > price(len(self.signs) * len(ideas)):
                found.append((gain, sign, -depth, drifts))
        return found

    def _gain(self, found: "list[Cell]", groups: "list[list[Any]]", stuck: bool) -> float:
        """Chance is a poor excuse for getting nowhere. Then what ends all clashes will do."""
        lawful = stuck and not any(cell.clashes(each) for cell, each in zip(found, groups))
        if lawful and sum([len(each) - len(set(each)) for each in groups]) > 3 * len(self.signs):
            return 100.0
        return total([cell.gain(each) for cell, each in zip(found, groups)])

    def feature(self, only_results: bool) -> "Job[tuple[float, str | None]]":
        """The feature of the trial with most evidence, if it has enough."""
        found = [cell for cell in self.cells if self._earns(cell)]
        stuck = self.stuck and bool(found)
        found = found if only_results or stuck else self.cells
        found = sorted(found, key=lambda cell: -cell.rows[-1])
        while sum([len(cell.rows) for cell in found]) > ROWS:
            found.pop()
        wanted, notes = {row for cell in found for row in cell.rows}, {}
        for row, each in recollect(self.contexts, min(wanted)) if wanted else ():
            if row in wanted:
                notes[row] = dict(each)
            yield
        rows, ideas = sorted(wanted), {}  # type: list[int], dict[Any, tuple[float, str]]
        scenes = [[self.log[row].before for row in cell.rows] for cell in found]
        scenes = scenes if any(1 < len(set(each)) < len(each) / 2 for each in scenes) else []
        for name in sorted({name for each in notes.values() for name in each}, key=_simplest):
            column, firsts = [notes[row].get(name) or None for row in rows], {}  # type: Any, Any
            pattern = tuple([firsts.setdefault(value, len(firsts)) for value in column])
            if pattern not in ideas and len(firsts) > 1:
                groups = [[notes[row].get(name) or None for row in cell.rows] for cell in found]
                gain = (
                    self._gain(found, groups, stuck)
                    - (len(firsts) + 9 * (name[:5] != "since")) / 100
                )
                if scenes:  # It may tell only together with something that is ignored so far.
                    pairs = [list(zip(*each)) for each in zip(groups, scenes)]
                    gain = max(gain, self._gain(found, pairs, False) - price(1))
                ideas[pattern] = gain, name
            yield
        gain, name = max(ideas.values(), default=(0.0, ""))
        return gain, name if gain > price(len(ideas)) else None


def _simplest(name: str) -> "tuple[int, str]":
    """Of features that say the same, the one that reads best is taken."""
    return (
        ["with", "seen", "began"].index(name.split()[0]) if name[:4] in "with seen bega" else 3
    ), name
