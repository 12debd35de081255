"""Fit two learners' rates to observed responses, by least squares. It needs pandas and scipy.

    python examples/fit_responses.py responses.csv

The file has a row for each trial, in the order in which they were given. A response is taken before
the trial's outcome. It may be in any unit, and is left blank if it was not measured:

    subject,trial,response
    rat 1,A+,0.2
    rat 1,AB-,3.1

CS+ and CS- are two cues, of which the first is rewarded. If it is rewarded only at times, add a
column `outcome` of 1 and 0. Each fit is: response = the subject's baseline + scale x prediction.
"""

import re
import sys
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from scipy.optimize import least_squares

from animat.errors import AnimatError
from animat_desktop import lab
from animat_desktop.text_files import cells, read_text

#: For each model, the parameters to fit and where the search starts.
STARTS = {
    "Rescorla-Wagner": {"beta": 0.15, "beta_off": 0.05},
    "default": {"alpha1": 0.25, "alpha3": 0.35},
}
COLUMNS = ["subject", "trial", "response"]


class Fit(NamedTuple):
    parameters: dict[str, float]
    error: float  # The root mean square of what is left unexplained.


def read(path: Path) -> pd.DataFrame:
    """Each subject's rows together, with the `cues` and the `sign` of each trial."""
    lines = enumerate(read_text(path).splitlines(), 1)
    rows = {number: row for number, line in lines if any(row := cells(line))}
    head = next((n for n in rows if {*COLUMNS} <= {cell.lower() for cell in rows[n]}), None)
    if head is None or head == max(rows):
        raise AnimatError(f"{path} needs rows under the columns {', '.join(COLUMNS)}.")
    names, records = [cell.lower() for cell in rows[head]], []
    for number in (number for number in rows if number > head):
        row = dict.fromkeys(names, "") | dict(zip(names, rows[number], strict=False))
        try:
            records.append(_trial(row))
        except ValueError:
            raise AnimatError(
                f"Row {number} needs a subject, a trial such as AB+, and a number or a blank."
            ) from None
    table = pd.DataFrame(records, columns=["subject", "cues", "sign", "response"])
    return table.sort_values("subject", kind="stable", ignore_index=True)


def _trial(row: dict[str, str]) -> tuple[str, str, str, float]:
    trial = re.fullmatch(r"(.+?) ?([+-]?)", row["trial"])
    if not (trial and row["subject"] and (trial[2] or row.get("outcome"))):
        raise ValueError
    cues, sign = trial.groups()
    if cues.upper().startswith("CS"):
        cues = f"({cues} {'plus' if sign == '+' else 'minus'})"
    if row.get("outcome"):
        sign = "+" if float(row["outcome"]) else "-"
    blank = row["response"].upper() in ("", "NA", "N/A", ".")
    return row["subject"], cues, sign, float("nan" if blank else row["response"].replace(",", "."))


def fit(observed: pd.DataFrame, model: str) -> Fit:
    # Each subject is a group. A probe before each trial reads what the model expects then.
    phases = "#" + observed.cues + "/" + observed.cues + observed.sign
    design = {str(subject): list(each) for subject, each in phases.groupby(observed.subject)}
    responses = centred(observed.response, observed)

    def regress(values: list[float]) -> tuple[float, pd.Series]:
        """The best scale for these rates, and what it leaves unexplained."""
        results = lab.protocol(design, model, **dict(zip(STARTS[model], values, strict=True)))
        probes = [row["p"] for row in results.rows if row["kind"] == "probe"]
        predicted = centred(pd.Series(probes), observed)
        scale = predicted @ responses / (predicted @ predicted or 1)
        return scale, responses - scale * predicted

    best = least_squares(lambda x: regress(x)[1], list(STARTS[model].values()), bounds=(0, 1))
    rates = dict(zip(STARTS[model], best.x.tolist(), strict=True))
    return Fit(rates | {"scale": regress(best.x.tolist())[0]}, (best.fun**2).mean() ** 0.5)


def centred(values: pd.Series, observed: pd.DataFrame) -> pd.Series:
    """The values on the measured trials, less each subject's mean. This takes out the baselines."""
    measured = values[observed.response.notna()]
    return measured - measured.groupby(observed.subject).transform("mean")


def main(path: Path) -> dict[str, Fit]:
    observed = read(path)
    count, constant = observed.response.count(), (centred(observed.response, observed) ** 2).mean()
    if not constant > 0:
        raise AnimatError("No subject's responses vary, so there is nothing to fit.")
    fits = {"constant": Fit({}, constant**0.5)}
    print(f"A constant for each subject: root mean square error {constant**0.5:.3f}")
    for model in STARTS:
        parameters, error = fits[model] = fit(observed, model)
        values = ", ".join(f"{name} = {value:.3f}" for name, value in parameters.items())
        # More parameters always fit more closely. Schwarz's criterion (BIC) allows for that.
        better = error**2 * count ** (len(parameters) / count) < constant
        verdict = "better than" if better else "no better than"
        print(f"{model}: {values}; root mean square error {error:.3f}, {verdict} the constant")
    return fits


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    try:
        main(Path(sys.argv[1]))
    except (AnimatError, OSError) as mistake:
        sys.exit(str(mistake))
