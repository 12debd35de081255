"""What the simulated person teaches, by what a task learns about."""

from animat_desktop.sim.person import CARDS, Script
from animat_desktop.sim.presenter import Presenter
from animat_desktop.sim.scene import Scene
from animat_desktop.sim.trainer import LESSON, Trainer


def lesson_for(scene: Scene) -> Script[object] | None:
    """The script that suits the robot's present task; None if the task needs no teacher."""
    person = scene.present_task().person
    cues = tuple(LESSON) if scene.world.kit.reader else CARDS
    if person == "follower of prompts":
        return Presenter(scene).answer_prompts()
    if person == "presenter":
        return Presenter(scene).acquisition_and_extinction(cues[0])
    if person == "trainer":
        return Trainer(scene, scene.seed).teach(
            dict(zip(cues, LESSON.values(), strict=False)), 10**9
        )
    return None
