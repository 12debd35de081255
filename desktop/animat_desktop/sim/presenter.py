"""The person who presents conditioning trials: tags by hand, then a board as the obstacle."""

from collections.abc import Mapping
from math import dist
from typing import Any

from animat_desktop.sim.person import Person, Script

PAUSE_S = 2.0
ROAM_CELLS = 1.5  # Further than this from the start, the robot is put back, clear of the walls.


class Presenter(Person):
    def trial(self, planned: Mapping[str, Any]) -> Script[None]:
        """Present one trial, in the form that the protocol task takes."""
        yield from self.wait(PAUSE_S)
        yield from self.until(lambda: self.simulation.telemetry()["mode"] == "normal")
        if dist(self.world.cell, self.world.start) > ROAM_CELLS:
            self.world.carry()
        shown_at = 0.0
        for onset in sorted({at for _, at in planned["cues"]}):
            yield from self.wait(onset - shown_at - 0.3)  # The hand sets off early.
            yield from self.show("+".join(cue for cue, at in planned["cues"] if at == onset))
            shown_at = onset
        if planned["outcome_at"] is not None:
            yield from self.wait(planned["outcome_at"] - shown_at)
            self.hold_obstacle()

    def pairing(self, cue: str, obstacle: bool, delay_s: float = 3.0) -> Script[None]:
        """One cue, with or without the obstacle, and the wait until its trace has gone."""
        yield from self.trial({"cues": [[cue, 0.0]], "outcome_at": delay_s if obstacle else None})
        yield from self.wait(6.0 - delay_s if obstacle else 6.0)

    def answer_prompts(self) -> Script[None]:
        """Present the trial that is asked for now. A new prompt or a pause ends it at once."""
        answering, trial = None, None
        earlier = reversed(self.simulation.events)
        asked = next((event for event in earlier if event["kind"] in ("prompt", "task")), None)
        for news in self.news():
            for event in news:
                if event["kind"] in ("prompt", "task"):
                    asked = event
            wanted = asked if self.simulation.telemetry().get("state") == "running" else None
            if wanted is not answering:
                if trial:
                    self.world.withdraw()
                planned = wanted and wanted.get("planned")
                answering, trial = wanted, self.trial(planned) if planned else None
            if trial:
                next(trial, None)
            yield

    def acquisition_and_extinction(self, cue: str = "A") -> Script[None]:
        """For ever: six pairings of the cue with the obstacle, then six showings of it alone."""
        while True:
            for obstacle in [True] * 6 + [False] * 6:
                yield from self.pairing(cue, obstacle)
