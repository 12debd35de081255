"""The experiments of `animat reproduce`, on seeds of a test's choice."""


def chapter_of(experiment, seeds):
    """They run in this process, as the other tests have the other cores."""
    runs = {name: list(map(run, seeds)) for name, run in experiment.conditions.items()}
    return experiment.analyse(runs)
