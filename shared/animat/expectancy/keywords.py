"""The agent's keywords, each as (paper, default, lowest, highest), and what they switch on."""

from animat.expectancy.extensions.advice import Advice
from animat.expectancy.extensions.chart import Chart
from animat.expectancy.extensions.counting import Counting
from animat.expectancy.extensions.curiosity import Curiosity
from animat.expectancy.extensions.detours import Detours
from animat.expectancy.extensions.differentiation import Differentiation
from animat.expectancy.extensions.expected_cost import ExpectedCost
from animat.expectancy.extensions.foresight import Foresight
from animat.expectancy.extensions.history import History
from animat.expectancy.extensions.look_back import LookBack
from animat.expectancy.extensions.probing import Probing
from animat.expectancy.extensions.restocking import Restocking
from animat.expectancy.extensions.situations import Situations
from animat.expectancy.extensions.undoing import Undoing
from animat.parameters import Parameter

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
    # Extensions.
    "count_trials": Parameter(False, True),
    "one_situation": Parameter(False, True),
    "history_depth": Parameter(0, 3, 0, 8),
    "weigh_outcomes": Parameter(False, True),
    "curious": Parameter(False, True),
    "learn_undoing": Parameter(False, True),
    "learn_commuting": Parameter(False, True),
    "probe_share": Parameter(0.0, 0.03, 0, 0.5),
    "search_before_giving_up": Parameter(False, True),
}

# Each extension with the keywords that it needs. An earlier one overrides the later ones.
EXTENSIONS = (
    (ExpectedCost, {"weigh_outcomes"}),
    (Probing, {"probe_share", "curious"}),
    (Detours, {"search_before_giving_up", "curious"}),
    (Curiosity, {"curious"}),
    (Chart, {"learn_commuting", "learn_undoing"}),
    (History, {"history_depth", "differentiate"}),
    (Differentiation, {"differentiate"}),
    (Situations, {"one_situation"}),
    (Undoing, {"learn_undoing"}),
    (Restocking, {"count_trials"}),
    (LookBack, {"one_situation"}),
    (Counting, {"count_trials"}),
)
# These and Advice sleep while one sign is active at a time, and each action has one way to go.
SLEEPERS = (ExpectedCost, History, Differentiation, Situations)
_models = {}  # type: dict[tuple[type, ...], type[Advice]]


def model_class(parameters: "dict[str, float]") -> "type[Advice]":
    """The paper's model, with the extensions that these parameters ask for."""
    parts = tuple([part for part, needs in EXTENSIONS if all(map(parameters.get, needs))])
    if parts not in _models:
        whole = _models[parts] = type("Model", (*parts, Advice), {})
        plain = type("Model", (*[part for part in parts if part not in SLEEPERS], Foresight), {})
        whole.forms = plain.forms = plain, whole  # type: ignore[attr-defined]
    return _models[parts]
