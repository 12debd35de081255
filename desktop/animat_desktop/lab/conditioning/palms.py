"""The @ lines of a PALMS file, as our own settings. We have its Rescorla-Wagner model only."""

from collections.abc import Collection, Mapping

from animat.errors import AnimatError
from animat.typed_values import read_switch

# What PALMS's window gives its Rescorla-Wagner model, where a file says nothing.
_DEFAULTS = {"model": "Rescorla Wagner", "alpha": "0.2", "beta": "0.5", "beta_off": "0.4"}
_OURS = {"alpha": "alpha", "model": "model", "adaptive_type": "model"}
_OURS |= {"beta": "beta", "betap": "beta", "betan": "beta_off", "beta_neg": "beta_off"}
_OURS |= {"lamda": "size", "lambda": "size"}
NO_CONFIGURAL_CUES = "We do not have PALMS's configural cues. Write them out, as in ABW-."


def translated(given: Mapping[str, str], cues: Collection[str], notes: set[str]) -> dict[str, str]:
    settings, unused = dict(_DEFAULTS), set()
    for name, value in given.items():
        base, _, cue = name.rpartition("_")
        if name.lower() in _OURS:
            settings[_OURS[name.lower()]] = value
        elif name.lower() == "configural_cues":
            if read_switch(name, value):
                raise AnimatError(NO_CONFIGURAL_CUES)
        elif base.lower() == "alpha" and cue.lower() not in ("mack", "hall"):
            if cue.upper() in cues:  # PALMS also saves those of cues that are no longer used.
                settings[f"alpha_{cue.upper()}"] = value
        else:
            unused.add(base if cue.upper() in cues or cue.startswith("(") else name)
    saliences = {given.get(f"salience_{cue}", given.get("salience")) for cue in cues}
    if len(saliences) > 1 and not given.keys() & {"model", "adaptive_type"}:
        raise AnimatError(
            "PALMS's Rescorla-Wagner model does not read salience_A. Its salience is alpha_A."
        )
    if unused:
        notes.add(f"Not used, as our models do not have them: {', '.join(sorted(unused))}.")
    return settings
