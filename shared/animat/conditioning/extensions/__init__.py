"""What the `default` preset adds to the paper: one idea a file, under the keyword of its name.

Each is a subclass of the paper's `Model` that changes a step or two.
"""

from animat.conditioning.model import Model

#: Where two change the same step, the later works on what the earlier gives.
NAMES = "whole_trials surprise attention contingency savings credit rivalry chaining patterns"

_classes = {}  # type: dict[tuple[str, ...], type[Model]]


def model_class(parameters: "dict[str, object]") -> "type[Model]":
    """The paper's model, with the extensions that are switched on. Only those are imported."""
    names = tuple(name for name in NAMES.split() if parameters[name])
    if names not in _classes:
        bases = [Model]
        for name in names:
            module = __import__(__name__ + "." + name, fromlist=[name])
            bases.insert(0, getattr(module, name.title().replace("_", "")))
        _classes[names] = type("Model", tuple(bases), {})
    return _classes[names]
