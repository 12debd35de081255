"""The parameters of the laboratory's models, as a user or a file names them.

`alpha_A` is `alpha` for the cue A alone, and `size_food` is `size` for the outcome `food`.
"""

from collections.abc import Mapping
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError, unknown
from animat.parameters import Parameter
from animat_desktop.lab.conditioning.design import INTERVAL_S, Outcome, Protocol, counts_of

ROVER, RESCORLA_WAGNER = "rover", "Rescorla-Wagner"
MAX_REST_S = 366 * 86400


def _number(default: float, low: float, high: float) -> Parameter:
    return Parameter(default, default, low, high)


STANDARD = {
    "alpha": _number(1.0, 0, 1),  # A cue's salience.
    "size": _number(1.0, -100, 100),  # An outcome's λ.
    "beta": _number(0.15, 0, 1),  # The rate when the outcome comes,
    "beta_off": _number(0.05, 0, 1),  # and when it does not.
    "discount": _number(0.9, 0.5, 1),  # Gamma, for each second.
    "prior_variance": _number(1.0, 0, 1000),
    "noise": _number(1.0, 1e-6, 1000),
    "drift": _number(0.01, 0, 1000),  # The variance that each weight gains on each trial.
}
TABLE = {**PARAMETERS, "interval": _number(INTERVAL_S, 0, MAX_REST_S), **STANDARD}

#: The parameters that each model has.
MODELS = {
    "default": {*PARAMETERS, "interval"},
    "paper": {*PARAMETERS, "interval"},
    RESCORLA_WAGNER: {"alpha", "size", "beta", "beta_off"},
    "TD": {"alpha", "size", "beta", "beta_off", "discount"},
    "Kalman-TD": {"alpha", "size", "discount", "prior_variance", "noise", "drift"},
    ROVER: set(PARAMETERS),
}
_OF_ONE_STIMULUS = ("alpha", "size", "beta_off", "beta")


def model_named(name: str) -> str:
    known = {"rw": RESCORLA_WAGNER} | {each.lower(): each for each in MODELS}
    plain = "-".join(str(name).lower().replace("_", " ").replace("\u2013", " ").split())
    if plain not in known:
        raise unknown("model", name, MODELS)
    return known[plain]


def base_of(name: str) -> str:
    """The parameter that a name stands for, whichever cue or outcome it is of."""
    plain = name.lower().replace("-", "_")
    if plain in TABLE:
        return plain
    return next((base for base in _OF_ONE_STIMULUS if plain.startswith(base + "_")), name)


def find(protocol: Protocol, own: Mapping[str, Parameter], name: str) -> tuple[str, Parameter]:
    """One of a user's `own`, or of ours with its cue or outcome spelled as in the protocol."""
    if name in own:
        return name, own[name]
    if (base := base_of(name)) not in TABLE:
        raise unknown("parameter", name, [*own, *TABLE])
    if len(name) == len(base):
        return base, TABLE[base]
    kind, known = ("cue", protocol.cues) if base == "alpha" else ("outcome", protocol.outcomes)
    given = name[len(base) + 1 :].strip("()")
    alike = [given] if given in known else [k for k in known if k.casefold() == given.casefold()]
    if len(alike) != 1:
        raise AnimatError(f"{name[:60]}: {unknown(kind, given, known)}")
    return f"{base}_{alike[0]}", TABLE[base]


def set_by(protocol: Protocol) -> set[str]:
    """The names of the parameters that its file sets."""
    return {name for settings in protocol.settings.values() for name in settings}


def value_of(settings: Mapping[str, Any], base: str, stimulus: str = "") -> Any:
    return settings.get(f"{base}_{stimulus}", settings.get(base, TABLE[base].default))


def varied_by(protocol: Protocol) -> set[str]:
    """The parameters that differ between its groups, cues or trials. A model must have these."""
    values: dict[str, set[object]] = {base: set() for base in TABLE}
    for name, group in protocol.groups.items():
        settings = protocol.settings.get(name, {})
        for base in TABLE.keys() - _OF_ONE_STIMULUS:
            values[base].add(value_of(settings, base))
        for _, step in counts_of(group):
            values["alpha"].update(value_of(settings, "alpha", cue) for cue in step.cues)
            for outcome in step.outcomes:
                size, beta = size_and_rate(settings, outcome)
                values["size"].add(size)
                values["beta"].add(beta)
        values["beta_off"].update(value_of(settings, "beta_off", o) for o in protocol.outcomes)
    return {base for base in values if len(values[base]) > 1}


def size_and_rate(settings: Mapping[str, Any], outcome: Outcome) -> tuple[float, float]:
    """What the trial says of its outcome comes before the settings."""
    size = value_of(settings, "size", outcome.name) if outcome.size is None else outcome.size
    beta = value_of(settings, "beta", outcome.name) if outcome.beta is None else outcome.beta
    return size, beta * outcome.boost
