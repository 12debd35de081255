"""Which models run a design. None is given one whose differences it could not feel."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from animat.conditioning import PARAMETERS
from animat.errors import AnimatError, unknown
from animat.parameters import PRESETS
from animat_desktop.lab.conditioning import parameters
from animat_desktop.lab.conditioning.design import INTERVAL_S, Protocol
from animat_desktop.lab.conditioning.models import Model, Ours, Rover
from animat_desktop.lab.conditioning.own_model import SEED, OwnModel, is_model, keywords_of
from animat_desktop.lab.conditioning.parameters import MODELS, RESCORLA_WAGNER, ROVER, base_of
from animat_desktop.lab.conditioning.standard_models import STANDARD_MODELS


class Choice:
    """`asked` has names of our models, and a user's own classes. `given` has parameters' names."""

    def __init__(
        self, asked: Sequence[str | type], preset: str | None, compare: bool, given: Sequence[str]
    ) -> None:
        self._own: dict[str, type] = {}
        self.names = [self._name_of(model) for model in asked]
        if preset and preset not in PRESETS:
            raise unknown("preset", preset, PRESETS)
        if preset and (compare or ROVER not in self.names):
            self.names.insert(ROVER in self.names, preset)
        self._preset, self._compare = preset, compare
        self._keywords = {name: keywords_of(kind, given) for name, kind in self._own.items()}
        ours = {p for name in MODELS if compare or name in self.names for p in MODELS[name]}
        #: The parameters that only the user's models have.
        self.own_parameters = {
            name: each[name] for each in self._keywords.values() for name in each.keys() - ours
        }

    def _name_of(self, model: str | type) -> str:
        if isinstance(model, str):
            return parameters.model_named(model)
        if not is_model(model):
            raise AnimatError("A model is a name, or a class with the methods predict and trial.")
        if model.__name__ in MODELS or self._own.setdefault(model.__name__, model) is not model:
            raise AnimatError(f"There is another model called {model.__name__}. Rename your class.")
        return model.__name__

    @property
    def preset(self) -> str:
        return self._preset or next((name for name in self.names if name in PRESETS), "default")

    def settle(self, read: Protocol, given: Iterable[str]) -> list[str]:
        """Complete `names` for this design and these parameters. Gives notes on the choice."""
        notes: list[str] = []
        varied, in_file = parameters.varied_by(read), parameters.set_by(read)
        standard = (varied | set(map(base_of, in_file))) & parameters.STANDARD.keys()
        usual = RESCORLA_WAGNER if standard else "default"
        try:
            usual = parameters.model_named(read.model or usual)
        except AnimatError:
            notes.append(f"The file asks for the model {read.model!r:.60}, which we do not have.")
            if not self.names and not self._compare:
                raise AnimatError(
                    f"{notes[0]} To run its design on another, give --model."
                ) from None
        self.names = self.names or [usual]
        objections = {name: self._objection(name, read, varied) for name in [*MODELS, *self._own]}
        able = [name for name in MODELS if not objections[name]]
        for name in filter(objections.get, self.names):
            cure = f"Give --model: {', '.join(able) or 'none'}."
            raise AnimatError(f"The {name} model {objections[name]}. {cure}")
        if self._compare:
            self.names += [name for name in able if name != ROVER]
            unable = [name for name in MODELS if name not in (*able, ROVER)]
            notes += [f"The {name} model is left out: it {objections[name]}." for name in unable]
        self.names = list(dict.fromkeys(self.names))
        for name in (name for name in given if not self._is_used(name)):
            owners = ", ".join(model for model in MODELS if base_of(name) in MODELS[model])
            raise AnimatError(f"{name} is no parameter of {self.names[0]}. Give --model: {owners}.")
        if unused := ", ".join(sorted({base_of(n) for n in in_file if not self._is_used(n)})):
            notes.append(f"The file sets {unused}, which {' and '.join(self.names)} cannot use.")
        return notes

    def _has(self, model: str, name: str) -> bool:
        if model in self._own:
            return name in self._keywords[model] or base_of(name) == "size"
        return base_of(name) in MODELS[model]

    def _is_used(self, name: str) -> bool:
        return any(self._has(model, name) for model in self.names)

    def _objection(self, model: str, read: Protocol, varied: set[str]) -> str:
        if model == ROVER and len(read.outcomes) > 1:
            return "has only one outcome"
        names = {name for name in parameters.set_by(read) if base_of(name) in varied}
        lacking = {name for name in names | varied if not self._has(model, name)}
        if model in self._own:  # It may have alpha_A and alpha_B, and no alpha.
            lacking -= set(map(base_of, names)) - names
            if any(each.beta or each.boost != 1 for step in read.steps for each in step.outcomes):
                return "cannot be told the β of a trial"
        else:
            lacking &= varied
        listed = " or ".join(sorted(lacking))
        return listed and f"has no {listed}, in which this design's groups, cues or trials differ"

    def is_random(self, model: str) -> bool:
        return SEED in self._keywords.get(model, ())

    def make(self, model: str, settings: Mapping[str, Any], outcomes: list[str]) -> Model:
        if model in self._own:
            return OwnModel(self._own[model], list(self._keywords[model]), settings, outcomes)
        if model in STANDARD_MODELS:
            return STANDARD_MODELS[model](settings)
        keywords = {name: settings[name] for name in settings if name in PARAMETERS}
        if model == ROVER:
            return Rover(self.preset, keywords)
        interval_s = settings.get("interval", INTERVAL_S)
        return Ours(model, keywords if model == self.preset else {}, interval_s)
