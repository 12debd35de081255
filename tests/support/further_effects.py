"""Designs beyond the battery: other textbook effects, and the battery's with other numbers."""

import re
from copy import deepcopy
from random import Random

# name: (groups, criteria). A measure is "group:cues", read after the group's last phase.
# The default's constants were fitted with these in view.
FITTED = {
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


# These were in view for two later changes, so they are training cases too.
LATER = {
    "blocking_grows_with_training": (
        {"x": "25A+ | 12AB+@1", "c": "2A+ | 12AB+@1"},
        [("c:B", "x:B", 0.1)],
    ),
    "blocking_by_a_compound": (
        {"x": "25AB+ | 12ABC+", "c": "25DE+ | 12ABC+"},
        [("c:C", "x:C", 0.1)],
    ),
    "extinction_lifts_blocking": (
        {"x": "20A+ | 30A- | 12AB+", "c": "20A+ | 30C- | 12AB+"},
        [("x:B", "c:B", 0.1)],
    ),
    "more_companions_overshadow_more": ({"x": "25ABCD+", "c": "25AB+"}, [("c:A", "x:A", 0.1)]),
    "the_nearer_cue_overshadows": (
        {"x": "20A>B>C+@1"},
        [("x:C", "x:N", 0.3), ("x:ABC", "x:C", 0.1)],
    ),
    "one_trial_overshadowing": ({"x": "AB+", "c": "B+"}, [("c:B", "x:B", 0.02)]),
    "the_common_cue_wins": ({"x": "rand/20AX+/20BX+/20CX+"}, [("x:X", "x:A", 0.2)]),
    "a_redundant_cue_loses": (
        {"x": "rand/25A+/25AB+", "c": "rand/25A-/25AB+"},
        [("c:B", "x:B", 0.4)],
    ),
    "latent_inhibition_grows": ({"x": "30A- | 3A+", "c": "2A- | 3A+"}, [("c:A", "x:A", 0.05)]),
    "latent_inhibition_fades": (
        {"x": "30A- | rest 86400 | 3A+", "c": "30A- | 3A+"},
        [("x:A", "c:A", 0.05)],
    ),
    "surprise_restores_attention": (
        {"x": "40A+ | 3A- | 2A+ | 4A-", "c": "45A+ | 4A-"},
        [("c:A", "x:A", 0.03)],
    ),
    "inhibition_from_partial_reward": (
        {"x": "20B+ | rand/30A+/30A-/40AX-", "c": "20B+ | rand/30A+/30A-/40X-"},
        [("c:BX", "x:BX", 0.15)],
    ),
    "two_inhibitors_summate": (
        {"x": "20A+/20B+ | rand/8A+/4AX-/4AY-"},
        [("x:BX", "x:BXY", 0.05)],
    ),
    "reward_undoes_inhibition": (
        {"x": "25A+/25AX-/25B+ | 20AX+", "c": "25A+/25AX-/25B+ | 20A+"},
        [("x:BX", "c:BX", 0.3)],
    ),
    "inhibition_by_overexpectation": (
        {"x": "25A+/25B+/25C+ | 25ABX+", "c": "25A+/25B+/25C+ | 25AB+"},
        [("c:CX", "x:CX", 0.05)],
    ),
    "three_cue_patterning": (
        {"x": "rand/50A+/50BC+/50ABC-"},
        [("x:A", "x:ABC", 0.4), ("x:BC", "x:ABC", 0.4)],
    ),
    "ambiguous_feature": (
        {"x": "rand/50A-/50AX+/50B+/50BX-"},
        [("x:AX", "x:A", 0.3), ("x:B", "x:BX", 0.3)],
    ),
    "serial_patterning": ({"x": "rand/40A-/40B-/40A>B+@2"}, [("x:AB", "x:B", 0.3)]),
    "renewal_in_a_new_context": ({"x": "20AK+/20K- | 25AL-/25L-"}, [("x:AM", "x:AL", 0.05)]),
    "reinstatement": (
        {"x": "20AK+/20K- | 25AK-/25K- | 4K+", "c": "20AK+/20K- | 25AK-/25K- | 4L+"},
        [("x:AK", "c:AK", 0.1)],
    ),
    "second_order_outlasts_extinction": (
        {"x": "25A+ | 5B>A- | 20A-", "c": "25C+ | 5B>A- | 20A-"},
        [("x:B", "c:B", 0.1)],
    ),
    "second_order_extinguishes": (
        {"x": "25A+ | 5B>A- | 15B-", "c": "25A+ | 5B>A- | 15C-"},
        [("c:B", "x:B", 0.1)],
    ),
    "forward_beats_backward_preconditioning": (
        {"x": "8B>A- | 15A+", "c": "8A>B- | 15A+"},
        [("x:B", "c:B", 0.2)],
    ),
    "forward_beats_backward_blocking": (
        {"x": "15A+ | 15AB+", "c": "15AB+ | 15A+"},
        [("c:B", "x:B", 0.05)],
    ),
    "backward_inhibition": (
        {"x": "20B+ | 20AX- | 20A+", "c": "20B+ | 20AX- | 20C+"},
        [("c:BX", "x:BX", 0.05)],
    ),
    "spaced_trials_teach_more": ({"x": "4A+/4rest 600", "c": "4A+"}, [("x:A", "c:A", 0.02)]),
}


def further_effects(designs):
    """In the battery's format."""
    effects = {}
    for name, (groups, criteria) in designs.items():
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
