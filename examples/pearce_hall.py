"""A model of your own: Pearce and Hall's (1980), in which surprise decides what is attended to.

    python examples/pearce_hall.py
    animat protocol "10A-" "5A+/5B+" "#A/#B" --model examples/pearce_hall.py --set gamma=0.3

A model is any class with these two methods. Its keywords are its parameters.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from animat_desktop import lab


class PearceHall:
    """Each cue has an attention α, and for each outcome an excitation V and an inhibition V'.

    The error is λ - Σ(V - V'). If it is positive, ΔV = S α λ. If it is negative, ΔV' = S α |error|.
    Then α moves towards |error|, by the share `gamma`.
    """

    def __init__(self, salience: float = 0.2, gamma: float = 0.5, first_alpha: float = 0.8) -> None:
        self.salience, self.gamma = salience, gamma
        self.alpha: dict[str, float] = defaultdict(lambda: first_alpha)
        self.net: dict[tuple[str, str], float] = defaultdict(float)  # V - V'

    def predict(self, cues: Sequence[str], outcome: str) -> float:
        return sum(self.net[cue, outcome] for cue in cues)

    def trial(self, cues: Sequence[str], outcomes: Mapping[str, float]) -> None:
        errors = {outcome: size - self.predict(cues, outcome) for outcome, size in outcomes.items()}
        surprise = sum(map(abs, errors.values()))
        for cue in cues:
            for outcome, error in errors.items():
                change = outcomes[outcome] if error > 0 else error
                self.net[cue, outcome] += self.salience * self.alpha[cue] * change
            self.alpha[cue] += self.gamma * (surprise - self.alpha[cue])


if __name__ == "__main__":
    # A cue that has meant nothing is slow to be learned about. Rescorla-Wagner misses this.
    design = {"Pre-exposed": ["10A-", "3A+", "#A"], "Control": ["10B-", "3A+", "#A"]}
    print(lab.protocol(design, [PearceHall, "Rescorla-Wagner"]))
