"""Fit two learners' rates to observed responses, by least squares. It needs pandas and scipy.

    python examples/fit_responses.py responses.csv

The file has a row for each trial, in the order in which they were given. A response is from 0 to 1,
and is taken before the trial's outcome:

    subject,trial,response
    rat 1,A+,0.02
    rat 1,AB-,0.31
"""

import re
import sys
from pathlib import Path

import pandas as pd
from scipy.optimize import least_squares

from animat_desktop import lab

#: For each model, the parameters to fit and where the search starts.
STARTS = {
    "Rescorla-Wagner": {"beta": 0.15, "beta_off": 0.05},
    "default": {"alpha1": 0.25, "alpha3": 0.35},
}


def fit(observed: pd.DataFrame, model: str) -> tuple[dict[str, float], float]:
    """The best parameters, and the root mean square of what they leave unexplained."""
    observed = observed.sort_values("subject", kind="stable")
    # Each subject is a group. A probe before each trial reads what the model expects then.
    design = {
        str(subject): [f"#{re.split('[+-]', trial)[0]}/{trial}" for trial in rows.trial]
        for subject, rows in observed.groupby("subject")
    }

    def errors(values: list[float]) -> pd.Series:
        results = lab.protocol(design, model, **dict(zip(STARTS[model], values, strict=True)))
        predicted = [row["p"] for row in results.rows if row["kind"] == "probe"]
        return (observed.response - predicted).dropna()

    best = least_squares(errors, list(STARTS[model].values()), bounds=(0, 1))
    return dict(zip(STARTS[model], best.x.tolist(), strict=True)), (best.fun**2).mean() ** 0.5


def main(path: Path) -> dict[str, tuple[dict[str, float], float]]:
    observed = pd.read_csv(path)
    fits = {model: fit(observed, model) for model in STARTS}
    for model, (parameters, error) in fits.items():
        values = ", ".join(f"{name} = {value:.3f}" for name, value in parameters.items())
        print(f"{model}: {values}; root mean square error {error:.3f}")
    return fits


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
