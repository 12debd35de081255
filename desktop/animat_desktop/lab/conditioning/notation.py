"""One phase, as it is written in our notation, in calmr's or in PALMS's."""

import re
from collections.abc import Callable

from animat.errors import AnimatError
from animat.tags import checked_name
from animat_desktop.lab.conditioning.design import DELAY_S, SERIAL_S, Phase, Step

DIALECTS = ("animat", "calmr", "palms")
MAX_TRIALS = 100_000
MAX_PHASE_CHARACTERS = 5000
MAX_CUES = 100
MAX_CUES_AT_ONCE = 26
MAX_DELAY_S = 600
MAX_REST_S = 366 * 86400
_UNITS = {
    1: ("", "s", "sec", "second", "seconds"),
    60: ("min", "mins", "minute", "minutes"),
    3600: ("h", "hour", "hours"),
    86400: ("day", "days"),
}
SECONDS = {unit: seconds for seconds, units in _UNITS.items() for unit in units}

_NUMBER = r"(?:[0-9]+(?:[.,][0-9]*)?|\.[0-9]+)"
_STIMULUS = r"\(([^()]*)\)|([^\W\d_])"
_TIMES = re.compile(r"\d\s*x\s*[A-Z(]|\d\s+[xX]\s+[\w(]")
_DASHES = str.maketrans("\u2010\u2011\u2012\u2013\u2014\u2212\u2019", "------'")


class Notation:
    """Reads the phases of one protocol, and keeps the names of its cues and notes on it."""

    def __init__(self, dialect: str = "animat") -> None:
        self.dialect = dialect
        self.notes: dict[str, None] = {}
        self._names: dict[str, str] = {}

    def phase(self, text: str, shuffled: bool = False) -> Phase:
        if len(text) > MAX_PHASE_CHARACTERS:
            raise AnimatError(f"A phase can have at most {MAX_PHASE_CHARACTERS:,} characters.")
        if self.dialect != "calmr" and _TIMES.search(re.sub(r"\([^()]*\)", "()", text)):
            raise AnimatError("Is x a cue, or 'times'? Write 10XA+ for the cue, or else 10A+.")
        # Spaces mean nothing, except in a name and between two numbers.
        text = re.sub(r"(\([^()]*\)|(?<=\d)\s+(?=\d))|\s", r"\1", text.translate(_DASHES))
        if self.dialect == "calmr":
            parts = text.replace("!", "").split("/")
            return Phase(_counted(parts, self._calmr), "blocks", shuffled or "!" in text)
        parts = [part for part in text.split("/") if part.lower() != "rand"]
        shuffled = shuffled or len(parts) <= text.count("/")
        if self.dialect == "palms":
            return Phase(_counted(self._without_settings(parts), self._palms), "written", shuffled)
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
            return _step("probe", self._periods(text[1:]), None, text)
        trial = re.fullmatch(r"([^+@]*?)([+-])(?:@(.*))?", text)
        if not trial:
            if re.search(r"[+-].", re.sub(r"\([^()]*\)", "", text)):
                raise AnimatError("Only a delay, as in A+@2, can follow + or -. Is a / missing?")
            self._periods(text.replace("'", "").partition("@")[0])
            raise AnimatError(
                "With no + or - this is rewarded in PALMS and unrewarded in calmr. "
                "Add the sign, or give --dialect palms or --dialect calmr."
            )
        cues, sign, delay = trial.groups()
        if delay is not None and sign == "-":
            raise AnimatError("An unrewarded trial has no delay to set with @.")
        if cues == "()" and sign == "+":
            return Step("trial", (), 0.0, text=text)
        wait = DELAY_S if delay is None else _seconds(delay.removesuffix("s"), 1, MAX_DELAY_S)
        return _step("trial", self._periods(cues), wait if sign == "+" else None, text)

    def _periods(self, text: str) -> list[list[str]]:
        return [
            [self._name(name.upper() if len(name) == 1 else name) for name in _stimuli(period)]
            for period in text.split(">")
        ]

    def _calmr(self, text: str) -> Step:
        """The outcome is the stimulus (US). A cue in a later period than it follows it."""
        periods = [_stimuli(period) for period in text.removeprefix("#").split(">")]
        onsets: list[tuple[str, float]] = []
        outcome_at, at = None, 0.0
        for period in periods:
            kinds = [name.partition("_")[0] for name in period]  # (A_1) and (A_2) are both A.
            cues = [self._name(name) for name in kinds if name.upper() != "US"]
            onsets += [(cue, at) for cue in cues]
            if len(cues) < len(period):
                if outcome_at is not None:
                    raise AnimatError("A trial can have only one (US).")
                at = outcome_at = onsets[-1][1] + DELAY_S if onsets else 0.0
            at += SERIAL_S
        if text.startswith("#"):
            return _checked(Step("probe", tuple(onsets), text=text))
        return _checked(Step("trial", tuple(onsets), outcome_at, text=text))

    def _palms(self, text: str) -> Step:
        name = r"[^\W\d_]'*(?:\^[0-9]+)?"
        trial = re.fullmatch(rf"((?:{name})+)(\+\+|\+|-|)", text)
        if not trial:
            raise AnimatError(
                "A PALMS trial is a count, letters, then + or -. "
                "For our own notation give --dialect animat."
            )
        if trial[2] == "++":
            self.notes["++ is read as +: here an outcome has no size."] = None
        cues = [self._name(cue.upper()) for cue in re.findall(name, trial[1])]
        return _step("trial", [cues], None if trial[2] == "-" else DELAY_S, text)

    def _without_settings(self, parts: list[str]) -> list[str]:
        trials, nothing = [], False
        for part in parts:
            if setting := re.fullmatch(rf"(lamb?da|beta)=({_NUMBER})", part.lower()):
                if setting[1] != "beta" and not setting[2].strip("0.,"):
                    nothing = True
                else:
                    self.notes[f"{setting[1]}= belongs to PALMS's models, and is not used."] = None
            elif part:
                trials.append(part)
        # With lambda=0 there is nothing to be had.
        return [part.rstrip("+-") + "-" for part in trials] if nothing else trials

    def _name(self, name: str) -> str:
        """A name's first spelling stands for the others, except in calmr, where case counts."""
        name = checked_name(name)
        name = self._names.setdefault(name if self.dialect == "calmr" else name.casefold(), name)
        if len(self._names) > MAX_CUES:
            raise AnimatError(f"A protocol can have at most {MAX_CUES} cues.")
        return name


def _counted(parts: list[str], read: Callable[[str], Step]) -> tuple[tuple[int, Step], ...]:
    counts = []
    for part in filter(None, parts):
        text = part.lstrip("0123456789")
        digits = part.removesuffix(text) or "1"
        try:
            if len(digits) > 12 or not 0 < int(digits) <= MAX_TRIALS:
                raise AnimatError(f"A count must be from 1 to {MAX_TRIALS:,}.")
            counts.append((int(digits), read(text)))
        except AnimatError as error:
            raise AnimatError(f"{part[:40]!r}: {error}") from None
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
    if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", number):
        raise AnimatError(f"{number} could be a decimal or thousands. Write it without the comma.")
    if re.fullmatch(_NUMBER, number):
        seconds = float(number.replace(",", ".")) * unit
        if seconds <= limit:
            return seconds
    raise AnimatError(f"This time must be from 0 to {limit:,} seconds.")


def _step(kind: str, periods: list[list[str]], delay: float | None, text: str) -> Step:
    onsets = tuple((cue, k * SERIAL_S) for k, cues in enumerate(periods) for cue in sorted(cues))
    outcome_at = None if delay is None else onsets[-1][1] + delay
    return _checked(Step("probe" if kind == "probe" else "trial", onsets, outcome_at, text=text))


def _checked(step: Step) -> Step:
    if len(step.onsets) > MAX_CUES_AT_ONCE:
        raise AnimatError(f"A trial can have at most {MAX_CUES_AT_ONCE} cues.")
    if len(set(step.onsets)) < len(step.onsets):
        raise AnimatError("A cue is there twice at once. Put a longer name in brackets: (bell).")
    if step.kind == "probe" and not step.onsets:
        raise AnimatError("A probe needs a cue.")
    return step
