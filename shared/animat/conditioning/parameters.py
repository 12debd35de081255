"""The conditioning model's keywords, each with its `paper` value and then its `default` one."""

from animat.parameters import Parameter

PARAMETERS = {
    # The paper's own (section 3).
    "alpha1": Parameter(0.002, 0.25),  # An outcome raises P(H1|cue), eqn 6,
    "alpha2": Parameter(0.002, 0.25),  # and lowers P(H2|cue), eqn 7.
    "alpha3": Parameter(0.008, 0.35),  # An omission lowers P(H1|cue), eqn 8,
    "alpha4": Parameter(0.008, 0.25),  # and raises P(H2|cue), eqn 9.
    "window": Parameter(5.0, 5.0, 0.1, 600),  # Seconds that a cue's trace lasts.
    "tick": Parameter(0.2, 0.2, 0.01, 60),  # Seconds between updates, without `whole_trials`.
    # Each of these switches on the idea of its name in `extensions`.
    "whole_trials": Parameter(False, True),
    "surprise": Parameter(False, True),
    "attention": Parameter(False, True),
    "credit": Parameter(False, True),
    "savings": Parameter(False, True),
    "rivalry": Parameter(False, True),
    "chaining": Parameter(False, True),
    "patterns": Parameter(False, True),
    "contingency": Parameter(False, True),
    # Past this many, the cue that matters least is forgotten.
    "max_cues": Parameter(500, 500, 2, 100000),
}

#: Section 4 adapts the rates so that three pairings teach, but does not give them. These keep
#: fig. 2's proportions, and take three pairings at its delay of 3 s.
ROVER_RATES = {"alpha1": 0.025, "alpha2": 0.025, "alpha3": 0.1, "alpha4": 0.1}
