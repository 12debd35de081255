"""Every experiment that `animat reproduce` runs, in the order of its report."""

from animat_desktop.lab.conditioning import effects as unfitted
from animat_desktop.lab.conditioning import experiments as salotti
from animat_desktop.lab.expectancy import effects, investigations
from animat_desktop.lab.report.results import Experiment
from animat_desktop.lab.rover import experiments as rover

# For each short name: the section's heading, and its experiments.
SECTIONS: dict[str, tuple[str, list[Experiment]]] = {
    "expectancy": ("Expectancy (Witkowski)", investigations.EXPERIMENTS + effects.EXPERIMENTS),
    "conditioning": ("Conditioning (Salotti)", [*salotti.EXPERIMENTS, unfitted.EXPERIMENT]),
    "rover": ("Both learners on the simulated rover", rover.EXPERIMENTS),
}
