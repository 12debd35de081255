"""Who gives the trials: the user's own experimenter, or the one of ours that suits the task."""

from animat_desktop.sim.experimenters import nobody, presenter, trainer
from animat_desktop.sim.experimenters.experimenter import Experimenter, ExperimenterFile
from animat_desktop.sim.scene import Scene

_OURS = {
    "presenter": presenter.main,
    "trainer": trainer.main,
    "follower of prompts": presenter.follow_prompts,
}


def experimenter_for(scene: Scene, path: str | None = None) -> Experimenter | None:
    """One who has yet to begin. None if there is no file, and the present task needs nobody."""
    if path:
        return ExperimenterFile(scene, path)
    task = scene.present_task()
    if task.person:
        return Experimenter(scene, _OURS[task.person], "A simulated person")
    if awaited := task.path and nobody.what_is_awaited(scene, task.path):
        return Experimenter(scene, lambda room: nobody.main(room, awaited), "Nobody")
    return None
