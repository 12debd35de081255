"""Restores the mind's agent while the menu is up, or while the robot measures the light."""

import _thread
import os

from animat.hints import Any
from animat.learners import SleepingAgent
from animat.mind import Mind
from animat_robot.body import Reading
from animat_robot.loop import Observer

_NICENESS = 10  # On Linux each thread has its own, so this one gets what the ticks leave.


class Restoring(Observer):
    """A tick that needs the agent sooner waits for it. Until then its records are kept as read."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._begun = self._ready = False

    def after_tick(self, reading: Reading, events: "list[dict[str, Any]]") -> None:
        if self._ready:
            self._ready = False
            self._mind.wake()
        elif not self._begun:
            self._begun = True
            _thread.start_new_thread(self._restore, (self._mind.agent,))

    def _restore(self, agent: object) -> None:
        try:
            if isinstance(agent, SleepingAgent):
                os.nice(_NICENESS)
                agent.restored()
        except Exception:  # `wake` tries again, and raises it in the tick.
            pass
        self._ready = True
