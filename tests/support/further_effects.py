"""Designs beyond the battery: other textbook effects, and the battery's with other numbers."""

import re
from copy import deepcopy
from random import Random

# name: (groups, criteria). A measure is "group:cues", read after the group's last phase.
_DESIGNS = {
    "positive_patterning": (
        {"x": "rand/50A-/50B-/50AB+"},
        [("x:AB", "x:A", 0.3), ("x:AB", "x:B", 0.3)],
    ),
    "biconditional": (
        {"x": "rand/50AB+/50CD+/50AC-/50BD-"},
        [("x:AB", "x:AC", 0.3), ("x:CD", "x:BD", 0.3)],
    ),
    "patterning_in_a_context": (
        {"x": "rand/50AK+/50BK+/50ABK-/50K-"},
        [("x:AK", "x:ABK", 0.3), ("x:BK", "x:K", 0.3)],
    ),
    "feature_positive": ({"x": "30AX+/30A-"}, [("x:AX", "x:A", 0.5), ("x:X", "x:A", 0.3)]),
    "serial_feature_negative": ({"x": "30A+/30X>A-"}, [("x:A", "x:AX", 0.5)]),
    "protection_from_extinction": (
        {"x": "30A+/30AX-/30B+ | 15BX-", "c": "30A+/30AX-/30B+ | 15B-"},
        [("x:B", "c:B", 0.2)],
    ),
    "inhibition_outlasts_exposure": (
        {"x": "30A+/30AX-/30B+ | 40X-"},
        [("x:B", "x:BX", 0.3)],
    ),
    "blocking_of_inhibition": (
        {"x": "30A+/30AX-/30B+ | 20A+/20AXY-", "c": "30A+/30AZ-/30B+ | 20A+/20AXY-"},
        [("x:BY", "c:BY", 0.1)],
    ),
    "renewal": (
        {"x": "20AK+/20K- | 20AL-/20L-"},
        [("x:AK", "x:AL", 0.1)],
    ),
    "degraded_contingency": (
        {"x": "rand/30AK+/30K+", "c": "rand/30AK+/30K-"},
        [("c:A", "x:A", 0.2)],
    ),
    "outcome_preexposure": ({"x": "20K+ | 6AK+", "c": "20K- | 6AK+"}, [("c:A", "x:A", 0.2)]),
    "summation": ({"x": "4A+/4B+"}, [("x:AB", "x:A", 0.1)]),
    "deepened_extinction": (
        {"x": "20A+/20B+ | 3A-/3B- | 3AB-", "c": "20A+/20B+ | 3A-/3B- | 3A-"},
        [("c:A", "x:A", 0.03)],
    ),
    "serial_blocking": ({"x": "30A+ | 20A>B+", "c": "30C+ | 20A>B+"}, [("c:B", "x:B", 0.15)]),
    "recovery_from_blocking": (
        {"x": "20A+ | 20AB+ | 30A-", "c": "20A+ | 20AB+ | 30C-"},
        [("x:B", "c:B", 0.05)],
    ),
    "redundancy": (
        {"x": "rand/20A+/20AX+/20BY+/20CY-"},
        [("x:X", "x:Y", 0.02)],
    ),
    "preexposure_spares_a_companion": (
        {"x": "30A- | 15AB+", "c": "30C- | 15AB+"},
        [("x:B", "c:B", 0.05), ("c:A", "x:A", 0.05)],
    ),
    "simultaneous_preconditioning": (
        {"x": "12AB- | 20A+", "c": "12A-/12B- | 20A+"},
        [("x:B", "c:B", 0.1)],
    ),
    "mediated_extinction": (
        {"x": "12B>A- | 20A+ | 20A-", "c": "12B>A- | 20A+ | 20C-"},
        [("c:B", "x:B", 0.2)],
    ),
    "second_order_turns_to_inhibition": (
        {"x": "20A+/20C+ | 4A+/4B>A-", "c": "20A+/20C+ | 60A+/60B>A-"},
        [("x:B", "c:B", 0.1), ("c:C", "c:BC", 0.3)],
    ),
    "recovery_grows_with_rest": (
        {"x": "20A+ | 20A- | rest 7200", "c": "20A+ | 20A- | rest 300"},
        [("x:A", "c:A", 0.1)],
    ),
    "long_extinction_lessens_recovery": (
        {"x": "20A+ | 200A- | rest 3600", "c": "20A+ | 20A- | rest 3600"},
        [("c:A", "x:A", 0.1)],
    ),
    "recovery_from_overexpectation": (
        {"x": "30A+/30B+ | 20AB+ | rest 7200", "c": "30A+/30B+ | 20AB+"},
        [("x:A", "c:A", 0.02)],
    ),
    "partial_reward_slows_extinction": (
        {"x": "rand/40A+/40A- | 10A-", "c": "80A+ | 10A-"},
        [("x:A", "c:A", 0.02)],
    ),
    "probability_matching": (
        {"x": "rand/60A+/20A-/20B+/60B-"},
        [("x:A", "x:B", 0.35)],
    ),
    "reversal": ({"x": "20A+/20B- | 20A-/20B+"}, [("x:B", "x:A", 0.6)]),
    "external_inhibition": ({"x": "30A+"}, [("x:A", "x:AN", 0.05)]),
    "learned_irrelevance": (
        {"x": "rand/15AK+/15AK-/15K+/15K- | 4A+", "c": "rand/15BK+/15BK-/15K+/15K- | 4A+"},
        [("c:A", "x:A", 0.02)],
    ),
}


def further_effects():
    """In the battery's format."""
    effects = {}
    for name, (groups, criteria) in _DESIGNS.items():
        groups = {group: text.split("|") for group, text in groups.items()}
        measures = {}
        for key in sorted({key for left, right, _ in criteria for key in (left, right)}):
            group, cues = key.split(":")
            groups[group].append("#" + cues)
            measures[key] = {"group": group, "phase": len(groups[group]), "probe": cues}
        rules = [{"left": left, "right": right, "margin": by} for left, right, by in criteria]
        effects[name] = {"groups": groups, "measures": measures, "criteria": rules}
    return effects


def varied(effect, seed):
    """The effect with other counts (a half to twice), delays, rests and orders.

    A phase is changed in the same way in every group, so that controls stay matched.
    """
    rng, effect = Random(seed), deepcopy(effect)
    delay = rng.choice([0.5, 1, 2, 3, 3.5])
    changes = [(2 ** rng.uniform(-1, 1), rng.random() < 0.4) for _ in range(9)]
    for phases in effect["groups"].values():
        for k, (phase, (scale, shuffle)) in enumerate(zip(phases, changes, strict=False)):
            phase = re.sub(r"(?<![@.\d])\d+", lambda n, by=scale: str(round(int(n[0]) * by)), phase)
            phase = re.sub(r"\+(?!@)", f"+@{delay}", phase)
            phases[k] = "rand/" + phase if shuffle and "/" in phase and "#" not in phase else phase
    return effect
