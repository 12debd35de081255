"""The agent's keywords, each as (paper, default, lowest, highest)."""

from animat.errors import AnimatError
from animat.hints import Any, Mapping
from animat.parameters import Parameter, resolve

PARAMETERS = {
    # Corroboration (section 3.1): α, β, and the Cm of a new link.
    "reinforcement_rate": Parameter(0.5, 1.0),
    "extinction_rate": Parameter(0.2, 0.8),
    "initial_corroboration": Parameter(1.0, 1.0, 0.001, 1),
    # Fatigue (section 5.1): FIR and FRR.
    "fatigue_increment": Parameter(0.0, 0.0, 0, 100),
    "fatigue_recovery": Parameter(0.01, 0.01, 0, 100),
    # Structural learning (section 6): λ, the longest t, τ, and the cap on the store.
    "learning_probability": Parameter(1.0, 1.0),
    "max_delay": Parameter(1, 5, 1, 50),
    "delay_tolerance": Parameter(0, 0, 0, 10),
    "differentiate": Parameter(True, True),
    "max_links": Parameter(100000, 100000, 10, 1000000),
    # Extinction (section 7): VBPF, the first unvalenced period (1 / GRR), its growth, and Ω.
    "break_point_factor": Parameter(10.0, 10.0, 1, 1000),
    "rest_steps": Parameter(100, 5, 0, 1000000),
    "rest_growth": Parameter(2.0, 2.0, 1, 100),
    "cancellation_level": Parameter(1e6, 5e4, 1, 1e9),
    # The default's own parts.
    "history_depth": Parameter(0, 3, 0, 8),
    "curious": Parameter(False, True),
    "learn_undoing": Parameter(False, True),
    "learn_commuting": Parameter(False, True),
    "probe_share": Parameter(0.0, 0.03, 0, 0.5),
    "search_before_giving_up": Parameter(False, True),
}

#: The keywords that name no part of a preset. It takes only the value that it has.
UNUSED = {
    "paper": """history_depth curious learn_undoing learn_commuting probe_share
        search_before_giving_up""",
    "default": "delay_tolerance",
}
#: Stored files of 0.3.0 may name these.
GONE = ("count_trials", "one_situation", "weigh_outcomes")


def settings_for(preset: str, keywords: "Mapping[str, Any]") -> "dict[str, Any]":
    for name in sorted(set(GONE).intersection(keywords)):
        message = (
            "The keyword {} is gone: the default always does that, and 'paper' never. Omit it."
        )
        raise AnimatError(message.format(name))
    values = resolve(PARAMETERS, preset, keywords)
    for name in UNUSED[preset].split():
        if values[name] != getattr(PARAMETERS[name], preset):
            message = "The {} preset has no use for {}. Omit it, or choose the other preset."
            raise AnimatError(message.format(preset, name))
    return values


def usable(preset: str, stored: "Mapping[str, Any]") -> "dict[str, Any]":
    """Those of a stored file's keywords that this preset has a use for."""
    others = UNUSED.get(preset, "").split() + list(GONE)
    return {name: stored[name] for name in stored if name not in others}
