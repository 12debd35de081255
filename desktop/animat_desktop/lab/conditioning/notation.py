"""One phase, as it is written in our notation, in calmr's or in PALMS's."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from animat.errors import AnimatError, unknown
from animat.tags import checked_name
from animat.typed_values import read_number
from animat_desktop.lab.conditioning.design import DELAY_S, REWARD, SERIAL_S, Outcome, Phase, Step
from animat_desktop.lab.conditioning.parameters import MAX_REST_S, STANDARD
from animat_desktop.text_files import blaming

DIALECTS = ("animat", "calmr", "palms")
MAX_TRIALS = 100_000
MAX_PHASE_CHARACTERS = 5000
MAX_NAMES = {"cues": 500, "outcomes": 20}
MAX_CUES_AT_ONCE = 26
MAX_DELAY_S = 600
SECONDS = dict.fromkeys(["", "s", "sec", "second", "seconds"], 1)
SECONDS |= dict.fromkeys(["min", "mins", "minute", "minutes"], 60)
SECONDS |= {"h": 3600, "hour": 3600, "hours": 3600, "day": 86400, "days": 86400}

_NUMBER = r"(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)"
_STIMULUS = r"\(([^()]*)\)|([^\W\d_])"
_OUTCOME = rf"(?:\(([^()]*)\))?(?:\*(-?{_NUMBER}))?"
_TIMES = re.compile(r"\d\s*x\s*[A-Z(]|\d\s+[xX]\s+[\w(]")


class Notation:
    """Reads the phases of one protocol, and keeps the names of its cues and notes on it."""

    def __init__(self, dialect: str = "animat") -> None:
        self.dialect = dialect
        self.guessed = True  # Nobody has named the dialect.
        self.notes: set[str] = set()
        self.outcomes: set[str] = set()  # In calmr, the stimuli that are outcomes.
        self._spellings: dict[str, dict[str, str]] = {"cues": {}, "outcomes": {}}

    def group(self, text: str) -> list[Phase]:
        """Phases that are set apart by |."""
        return [self.phase(part) for part in text.split("|")]

    def phase(self, text: str, shuffled: bool = False, context: str | None = None) -> Phase:
        """A `context` is a cue that is added to every trial."""
        phase = self._phase(text, shuffled)
        if context:
            cue = self._name(context.strip("() "))
            return replace(phase, counts=tuple((n, _within(s, cue)) for n, s in phase.counts))
        return phase

    def _phase(self, text: str, shuffled: bool) -> Phase:
        if len(text) > MAX_PHASE_CHARACTERS:
            raise AnimatError(f"A phase can have at most {MAX_PHASE_CHARACTERS:,} characters.")
        if self.dialect != "calmr" and _TIMES.search(re.sub(r"\([^()]*\)", "()", text)):
            raise AnimatError("Is x a cue, or 'times'? Write 10XA+ for the cue, or else 10A+.")
        # Spaces mean nothing, except in a name and between two numbers.
        text = re.sub(r"(\([^()]*\)|(?<=\d)\s+(?=\d))|\s", r"\1", text)
        if self.dialect == "calmr":
            parts = text.replace("!", "").split("/")
            return Phase(_counted(parts, self._calmr), "blocks", shuffled or "!" in text)
        parts = [part for part in text.split("/") if part.lower() != "rand"]
        shuffled = shuffled or len(parts) <= text.count("/")
        if self.dialect == "palms":
            trials, reward = _palms_settings(parts)
            return Phase(_counted(trials, partial(self._palms, reward)), "written", shuffled)
        return Phase(_counted(parts, self._animat), "interleaved", shuffled)

    def _animat(self, text: str) -> Step:
        if rest := re.fullmatch(rf"rest({_NUMBER})({'|'.join(SECONDS)})", text.lower()):
            seconds = _seconds(rest[1], SECONDS[rest[2]], MAX_REST_S)
            return Step("rest", rest_s=seconds, text=f"rest {seconds:g}")
        if text.lower().startswith("rest"):
            raise AnimatError("A rest needs its length, such as rest 600, rest 10 min or rest 1 h.")
        if text.startswith("#"):
            if text.endswith(("+", "-")):
                raise AnimatError("A probe only reads the prediction, so it takes no + or -.")
            return _step("probe", self._periods(text[1:]), (), text)
        trial = re.fullmatch(
            r"((?:\([^()]*\)|[^+@()])*?)(?:-|\+((?:\([^()]*\)|\*-?[0-9.,]+)*))(?:@(.*))?", text
        )
        if not trial:
            if re.search(r"[+-].", re.sub(r"\([^()]*\)", "", text)):
                raise AnimatError("Is a / missing? A + can be followed only as in A+(food)*2@4.")
            self._periods(text.replace("'", "").partition("@")[0])
            others = ", or give --dialect palms or --dialect calmr" if self.guessed else ""
            raise AnimatError(f"With no + or - this is not a trial of ours. Add the sign{others}.")
        cues, named, delay = trial.groups()
        if delay is not None and named is None:
            raise AnimatError("An unrewarded trial has no delay to set with @.")
        outcomes = [] if named is None else re.findall(_OUTCOME, named)[:-1] or [("", "")]
        if named and re.sub(_OUTCOME, "", named):
            raise AnimatError("An outcome's size is written as in A+*2 or A+(food)*0.5.")
        wait = DELAY_S if delay is None else _seconds(delay.removesuffix("s"), 1, MAX_DELAY_S)
        came = [
            Outcome(self._name(name or REWARD, "outcomes"), wait, _size(size) if size else None)
            for name, size in outcomes
        ]
        return _step("trial", [] if cues == "()" else self._periods(cues), came, text)

    def _periods(self, text: str) -> list[list[str]]:
        return [list(map(self._name, _stimuli(period))) for period in text.split(">")]

    def _calmr(self, text: str) -> Step:
        """An outcome comes after the cues of its own period and of those before it."""
        onsets: list[tuple[str, float]] = []
        outcomes, at = [], 0.0
        for period in _calmr_periods(text):
            onsets += [(self._name(name), at) for name in period if name not in self.outcomes]
            if came := [name for name in period if name in self.outcomes]:
                at = max(at, onsets[-1][1] + DELAY_S) if onsets else at
                outcomes += [Outcome(self._name(name, "outcomes"), at) for name in came]
            at += SERIAL_S
        if "#" in text:
            return _checked(Step("probe", tuple(onsets), text=text))
        return _checked(Step("trial", tuple(onsets), tuple(outcomes), text=text))

    def _palms(self, reward: Outcome, text: str) -> Step:
        """With no sign a trial is unrewarded, and ++ doubles β."""
        name = r"[^\W\d_]'*(?:\^[0-9]+)?"
        trial = re.fullmatch(rf"((?:{name})+)(\+\+|\+|-|)", text)
        if not trial:
            raise AnimatError(
                "A PALMS trial is a count, letters, then + or -. "
                "For our own notation give --dialect animat."
            )
        if not trial[2]:
            self.notes.add("A trial with no sign is unrewarded, as in PALMS since February 2026.")
        cues = [self._name(cue.upper()) for cue in re.findall(name, trial[1])]
        pluses = trial[2].count("+")
        return _step("trial", [cues], [reward._replace(boost=pluses)] if pluses else [], text)

    def _name(self, name: str, kind: str = "cues") -> str:
        """A name's first spelling stands for the others, except in calmr, where case counts."""
        key = name = checked_name(name.strip())
        if self.dialect != "calmr":
            key, name = name.casefold(), name.upper() if kind == "cues" and not name[1:] else name
        name = self._spellings[kind].setdefault(key, name)
        if len(self._spellings[kind]) > MAX_NAMES[kind]:
            raise AnimatError(f"A protocol can have at most {MAX_NAMES[kind]} {kind}.")
        return name


def calmr_outcomes(texts: Iterable[str], named: set[str], notes: set[str]) -> set[str]:
    """calmr has only stimuli. Unless some are `named`, the outcomes are (US), (US2) and the like,
    and the names in brackets that end a sequence and never come before or with a cue."""
    trials = []
    for part in re.sub(r"[!\s](?![^()]*\))", "", "/".join(texts)).split("/"):
        with suppress(AnimatError):  # It is reported when its phase is read.
            trials.append((_calmr_periods(part.lstrip("0123456789")), "#" in part))
    stimuli = {name for periods, _ in trials for period in periods for name in period}
    if missing := named - stimuli:
        raise unknown("stimulus", min(missing), stimuli)
    ending = {name for periods, _ in trials if periods[1:] for name in periods[-1] if name[1:]}
    for periods, probe in trials:
        alone = len(periods) == 1 and not probe and ending.issuperset(periods[0])
        ending -= set() if alone else {n for period in periods[:-1] or periods for n in period}
    usual = {name for name in stimuli if re.fullmatch(r"(?i)US(\d*|_.+)", name)}
    if not (named or usual or ending):
        raise AnimatError("Which stimulus is the outcome? Write it (US), or give --outcome NAME.")
    if not named and ending - usual:
        listed = ", ".join(sorted(usual | ending))
        notes.add(f"The outcomes are taken to be {listed}. To choose others, give --outcome.")
    if any("_" in name for name in stimuli):
        notes.add("Names such as (X_a) and (X_b) are kept apart; calmr calls both of them X.")
    return named or usual | ending


def _calmr_periods(text: str) -> list[list[str]]:
    periods = [_stimuli(period) for period in text.replace("#", "", 1).split(">") if period]
    return periods or [_stimuli("")]


def _palms_settings(parts: list[str]) -> tuple[list[str], Outcome]:
    """The trials of a phase, and its reward, for which the phase may set lambda= and beta=."""
    trials, reward = [], Outcome(REWARD, DELAY_S)
    for part in parts:
        if setting := re.fullmatch(rf"(lamb?da|beta)=({_NUMBER})", part.lower()):
            if not setting[2].strip("0.,"):
                raise AnimatError(f"PALMS passes over {part}. For no reward, write the trials A-.")
            if setting[1] == "beta":
                reward = reward._replace(beta=STANDARD["beta"].check("beta", setting[2]))
            else:
                reward = reward._replace(size=_size(setting[2]))
        else:
            trials.append(part)
    return trials, reward


def _size(text: str) -> float:
    return STANDARD["size"].check("An outcome's size", text)


def _within(step: Step, context: str) -> Step:
    """The context begins with the trial. An outcome with no cue follows it at the usual delay."""
    if step.kind != "trial" or context in step.cues:
        return step
    later = 0 if step.onsets else DELAY_S
    outcomes = tuple(each._replace(at=each.at + later) for each in step.outcomes)
    return _checked(replace(step, onsets=((context, 0.0), *step.onsets), outcomes=outcomes))


def _counted(parts: list[str], read: Callable[[str], Step]) -> tuple[tuple[int, Step], ...]:
    counts = []
    for part in filter(None, parts):
        text = part.lstrip("0123456789")
        digits = part.removesuffix(text) or "1"
        with blaming(repr(part[:40])):
            if len(digits) > 12 or not 0 < int(digits) <= MAX_TRIALS:
                raise AnimatError(f"A count must be from 1 to {MAX_TRIALS:,}.")
            counts.append((int(digits), read(text)))
    return tuple(counts)


def _stimuli(period: str) -> list[str]:
    """The names in one period: letters, and words in brackets."""
    if stray := re.sub(_STIMULUS, "", period):
        if stray[0] in "()":
            raise AnimatError("A bracket is not matched.")
        raise AnimatError(f"{stray[0]!r} is not a cue. A cue is a letter, or a (name) in brackets.")
    if not period:
        raise AnimatError("A cue is missing.")
    return [(name or letter).strip() for name, letter in re.findall(_STIMULUS, period)]


def _seconds(number: str, unit: int, limit: int) -> float:
    return unit * read_number("The time", number, 0, limit / unit)


def _step(kind: str, periods: list[list[str]], came: Iterable[Outcome], text: str) -> Step:
    """The time of each outcome that `came` is given from the last onset."""
    onsets = tuple((cue, k * SERIAL_S) for k, cues in enumerate(periods) for cue in sorted(cues))
    outcomes = tuple(each._replace(at=onsets[-1][1] + each.at if onsets else 0.0) for each in came)
    return _checked(Step("probe" if kind == "probe" else "trial", onsets, outcomes, text=text))


def _checked(step: Step) -> Step:
    if len(step.onsets) > MAX_CUES_AT_ONCE:
        raise AnimatError(f"A trial can have at most {MAX_CUES_AT_ONCE} cues.")
    if len(set(step.onsets)) < len(step.onsets):
        raise AnimatError("A cue is there twice at once. Put a longer name in brackets: (bell).")
    if len({outcome.name for outcome in step.outcomes}) < len(step.outcomes):
        raise AnimatError("A trial can have each outcome only once.")
    if step.kind == "probe" and not step.onsets:
        raise AnimatError("A probe needs a cue.")
    return step
