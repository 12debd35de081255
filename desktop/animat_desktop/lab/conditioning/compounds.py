"""Tells a compound of cues, such as abx, from a word that was meant as one cue, such as red."""

import re
from collections.abc import Iterable, Iterator

from animat.errors import AnimatError

MAX_SHOWN = 26
_NOT_CUES = re.compile(r"(?i)\([^()]*\)|[@*][^/]*|(?<![^\W\d_])(rand\b|rest[^/]*)")
_LETTERS = re.compile(r"(\d\s+)?([^\W\d_]+)")
# What is hardly ever a word: the customary letters in order, consonants, or a pair such as ba.
_COMPOUND = re.compile(r"a?b?c?d?e?f?g?h?w?x?y?z?|(ab)?[b-df-hj-np-tv-xz]+|.|[^iou]{2}")


def cue_letters(phases: Iterable[str]) -> set[str]:
    """The letters that are beyond doubt cues in these phases, in the case that they are typed."""
    return {letter for text in phases for run, word in _runs(text) if not word for letter in run}


def refuse_words(phase: str, cues: set[str]) -> None:
    """What looks like a word is a compound only if all its letters but one are known `cues`."""
    for run, word in _runs(phase):
        if word and sum(letter not in cues for letter in run) > 1:
            apart = "".join(f"({letter})" for letter in run[:MAX_SHOWN].upper())
            raise AnimatError(
                f"Each letter is a cue. Write ({run[:MAX_SHOWN]}) for one cue of that name, "
                f"or {apart} for {len(run)} cues."
            )


def _runs(phase: str) -> Iterator[tuple[str, bool]]:
    """Each run of letters, and whether it looks like a word. 10RED does not, but 10 RED does."""
    for apart, run in _LETTERS.findall(_NOT_CUES.sub("()", phase)):
        wordy = bool(apart or not run.isupper()) and not _COMPOUND.fullmatch(run.lower())
        yield run, wordy or run.upper() == "CS"  # The textbooks' conditioned stimulus.
