"""Salotti's network (section 2.2) and its update rules (section 2.3), equation by equation.

Each outcome has two hidden nodes: H1 causes it, and H2 prevents it. `causes` holds P(H1|X) for
each cue X that is present, and `inhibitors` holds P(H2|X). Eqns 6 to 9 give the step for one
weight, which is then multiplied by that equation's rate.
"""


def noisy_or(chances: "list[float]") -> float:
    """Eqn 2: P(H) = 1 - Π (1 - P(H|Xi)), the chance that at least one cue sets H off."""
    none = 1.0
    for chance in chances:
        none *= 1 - chance
    return 1 - none


def outcome_chance(h1: float, h2: float) -> float:
    """Eqn 3: P(outcome) = P(H1) (1 - P(H2)). The cause acts, and nothing prevents it."""
    return h1 * (1 - h2)


def without(chances: "list[float]", k: int) -> float:
    """Eqn 2 over all cues but the k-th."""
    return noisy_or(chances[:k] + chances[k + 1 :])


def excitation_gain(causes: "list[float]") -> float:
    """Eqn 6. After an outcome, P(H1|Xk) rises by α1 Π (1 - P(H1|Xi))."""
    return 1 - noisy_or(causes)


def inhibition_loss(inhibitors: "list[float]", k: int) -> float:
    """Eqn 7. After an outcome, P(H2|Xk) falls by α2 P(H2|Xk) Π (1 - P(H2|Xi)), for i ≠ k."""
    return inhibitors[k] * (1 - without(inhibitors, k))


def excitation_loss(causes: "list[float]", k: int) -> float:
    """Eqn 8. After an omission, P(H1|Xk) falls by α3 P(H1|Xk) Π (1 - P(H1|Xi)), for i ≠ k."""
    return causes[k] * (1 - without(causes, k))


def inhibition_gain(inhibitors: "list[float]") -> float:
    """Eqn 9. After an omission, P(H2|Xk) rises by α4 Π (1 - P(H2|Xi))."""
    return 1 - noisy_or(inhibitors)
