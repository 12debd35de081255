"""What the simulated person teaches, by what a task learns about."""

from animat_desktop.sim.person import CARDS, Script
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.trainer import LESSON, Trainer


def lesson_for(scene: Scene, seed: int) -> Script[object] | None:
    """The script that suits the robot's present task; None if the task needs no teacher."""
    task = scene.world.task
    cues = tuple(LESSON) if scene.world.kit.reader else CARDS
    if task == "protocol":
        return Presenter(scene).answer_prompts()
    if task == "condition":
        return Presenter(scene).acquisition_and_extinction(cues[0])
    if task == "train":
        return Trainer(scene, seed).teach(dict(zip(cues, LESSON.values(), strict=False)), 10**9)
    return None
