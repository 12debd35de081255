// Plain words for the papers' terms and the robot's codes.

const glossary = (words) => new Map(Object.entries(words));

export const PERIODS = glossary({
  "goal-directed": "seeking the goal",
  unvalenced: "resting from the goal",
  exploring: "exploring",
});

export const MODES = glossary({
  normal: "nothing expected",
  reactive: "met an obstacle",
  conditioning: "expects an obstacle",
  avoiding: "turns away in time",
  hoping: "for a reward",
  lost: "put it on the start",
  "wants carrying": "put it on the start",
});

export const PARAMETERS = glossary({
  reinforcement_rate: "α: how much a success strengthens a link",
  extinction_rate: "β: how much a failure weakens a link",
  learning_probability: "λ: the chance that a surprise makes a new link",
  initial_corroboration: "how far a new link is trusted (its first Cm)",
  fatigue_increment: "FIR: how much each use tires a link",
  fatigue_recovery: "FRR: how fast a tired link recovers",
  break_point_factor: "VBPF: how many times its first cost a goal may reach before a rest",
  rest_steps: "1/GRR: the steps of the first rest",
  rest_growth: "how much longer each rest is than the last",
  cancellation_level: "Ω: the cost at which a goal is given up",
  max_delay: "t: the most steps from an action to its outcome",
  delay_tolerance: "τ: how early or late an outcome may come",
  max_links: "the most μ-hypotheses kept",
  alpha1: "α1: how much an outcome raises P(H1)",
  alpha2: "α2: how much an outcome lowers P(H2)",
  alpha3: "α3: how much a missing outcome lowers P(H1)",
  alpha4: "α4: how much a missing outcome raises P(H2)",
  window: "the seconds for which a cue is kept in mind",
});

/** What the robot's status calls a task. */
export const taskTitle = (status, task) => String(status?.titles?.[task] ?? task ?? "");

const COMPASS = glossary({ N: "north", E: "east", S: "south", W: "west" });

export const direction = (action) => COMPASS.get(action) ?? String(action);
