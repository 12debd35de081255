"""The joined mind's experiments, for `animat reproduce`."""

from animat_desktop.lab.rover import avoidance, dinner_bell, tricks, warning

EXPERIMENTS = [module.EXPERIMENT for module in (dinner_bell, warning, avoidance, tricks)]
