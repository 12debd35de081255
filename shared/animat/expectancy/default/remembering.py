"""What must be remembered, when an option's outcomes differ and nothing that is sensed says why.

Either a feature of the trial is kept in mind everywhere, or some signs are told apart by the moves
before them, as in McCallum's Utile Suffix Memory (1995). Chance gives no evidence for either.
"""

from math import fsum

from animat.expectancy.default.contexts import Contexts
from animat.expectancy.default.counts import Counts
from animat.expectancy.default.evidence import WINDOWS, Cell, cells, price, spend, weigh
from animat.expectancy.default.features import Moment, moves_before, sensed
from animat.expectancy.default.results import results_of
from animat.expectancy.hypotheses import Option, Sign
from animat.hints import Any, Iterator, Job, Work

CASES, ROWS = 80, 240  # The most steps that are looked at: of one option, and of all.
# Memory spreads the counts thin, so it must explain at least this share of what is uncertain.
RENT = 0.3
LOW_RENT = 0.05  # Where only the result differs, or only the way that is taken. A door is neither.
LAWFUL = 100.0  # The weight of what ends all clashes, for an agent that is stuck.
KINDS = ("with", "seen", "began", "since")  # Of features that say the same, these read best.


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
    def __init__(self, contexts: Contexts, stuck: bool) -> None:
        self.contexts, self.network, self.log = contexts, contexts.network, contexts.log
        self.stuck = stuck
        self.cells, self.earning = [], []  # type: list[Cell], list[Cell]  # Whose results differ.
        self.by_sign = {}  # type: dict[Sign, list[Cell]]

    def gather(self, counts: Counts) -> "Work":
        """Find the options whose outcomes differ. Where results come in runs, old tries fade."""
        results = yield from results_of(self.log, self.contexts)
        outcomes = [(moment.outcome.key, result) for moment, result in zip(self.log, results)]
        tries = []
        for row, option in _fresh_tries(self.log):
            tries += [] if counts.only_slips(option) else [(row, option)]
            yield from () if row % 8 else spend(0)
        self.cells = yield from cells(tries, outcomes, CASES)
        for cell in self.cells:
            option, kinds = self.log[cell.rows[0]].option, len({results[r] for r in cell.rows})
            plain = option in counts.forks if kinds == 1 else kinds == len(set(cell.outcomes))
            cell.rent = cell.uncertainty() * (LOW_RENT if plain else RENT)
            self.earning += [cell] * (kinds > 1)
            self.by_sign.setdefault(option.context, []).append(cell)
        for sign, found in self.by_sign.items():
            drifts = [cell.drifts for cell in found if cell in self.earning]
            weights = [fsum([max(each[n], -1) for each in drifts]) for n in range(len(WINDOWS))]
            enough = -1.5 if "window" in sign.marks else price(len(self.by_sign) ** 2)
            window = max(weights) > enough and WINDOWS[weights.index(max(weights))]
            self.network.mark(sign, "window", window)

    def splits(self) -> "Job[list[tuple[float, Sign, int, list[str]]]]":
        """The signs whose past tells, each with its gain, the moves to add, and what drifts.

        Each move multiplies the signs to explore. So only a result is worth several at once.
        """
        splits, keys, most = [], self.network.action_keys, self.network.settings.history_depth
        for sign in sorted(self.by_sign, key=lambda sign: sign.key):
            known, found = len([n for n in sign.notes if ">" in n or not n]), self.by_sign[sign]
            moving = [keys[option.action] for option in sign.options if option.tries > option.stays]
            readings = [self.network.sign(sensed(sign)).marks.get("drifts", [])]
            readings, ideas = readings if known else [[], moving, keys], []
            if known >= most or sign.key.endswith("<"):
                continue
            for drifts in [each for n, each in enumerate(readings) if each not in readings[:n]]:
                pasts = []
                for cell in found:
                    pasts.append([moves_before(self.log, r, most, drifts, keys) for r in cell.rows])
                    yield from spend(3 * len(cell.rows))
                for depth in range(known + 1, most + 1):
                    groups = [[tuple(past[:depth]) for past in each] for each in pasts]
                    gain = yield from self._gain(found, groups, self.stuck)
                    ideas.append((gain, known - depth, drifts))
            gain, depth, drifts = max(ideas, key=lambda idea: idea[:2])
            if gain > price(len(self.by_sign) * len(ideas)):
                earns = any(cell in self.earning for cell in found)
                splits.append((gain, sign, -depth if earns else 1, drifts))
        return splits

    def _gain(self, found: "list[Cell]", groups: "list[list[Any]]", stuck: bool) -> "Job[float]":
        """Chance is a poor excuse for getting nowhere. Then what ends all clashes will do."""
        lawful = stuck and not any(cell.clashes(each) for cell, each in zip(found, groups))
        if lawful and sum([len(each) - len(set(each)) for each in groups]) > 3 * len(self.by_sign):
            return LAWFUL
        return (yield from weigh(found, groups))

    def feature(self, only_results: bool) -> "Job[tuple[float, str | None]]":
        """The feature of the trial with most evidence, if it has enough."""
        stuck = self.stuck and bool(self.earning)
        found = sorted(
            self.earning if only_results or stuck else self.cells, key=lambda c: -c.rows[-1]
        )
        while sum([len(cell.rows) for cell in found]) > ROWS:
            found.pop()
        notes = {row: {} for cell in found for row in cell.rows}  # type: dict[int, dict[str, str]]
        for row, each in self.contexts.recollect(min(notes)) if notes else ():
            if row in notes:
                notes[row] = dict(each)
            yield
        scenes = [[self.log[row].before for row in cell.rows] for cell in found]
        scenes = scenes if any(1 < len(set(each)) < len(each) / 2 for each in scenes) else []
        ideas = {}  # type: dict[Any, tuple[float, str]]  # By how they part the rows.
        for name in sorted({name for each in notes.values() for name in each}, key=_simplest):
            values = {}  # type: dict[str, int]
            groups = [
                [values.setdefault(notes[r].get(name, ""), len(values)) for r in c.rows]
                for c in found
            ]
            pattern = tuple(map(tuple, groups))
            yield from spend(len(notes))
            if pattern not in ideas and len(values) > 1:
                gain = (yield from self._gain(found, groups, stuck)) - len(values) / 100
                pairs = [list(zip(*each)) for each in zip(groups, scenes)]
                if pairs:  # It may tell only together with something that is ignored so far.
                    gain = max(gain, (yield from weigh(found, pairs)) - price(1))
                ideas[pattern] = gain + name.startswith("since") / 10, name  # Late is likelier.
        gain, name = max(ideas.values(), default=(0.0, ""))
        return gain, name if gain > price(len(ideas)) else None


def _simplest(name: str) -> "tuple[int, str]":
    kind = name.partition(" ")[0]
    return KINDS.index(kind) if kind in KINDS else len(KINDS), name
