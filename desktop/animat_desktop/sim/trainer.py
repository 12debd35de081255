"""The person who teaches tricks: late with the reward, and now and then wrong."""

from collections.abc import Mapping
from random import Random

from animat_desktop.sim.person import Person, Script
from animat_desktop.sim.scene import Scene

LATE_S = 2.0
ERROR_SHARE = 0.1
LESSON = {"A": "spin", "B": "come", "C": "wiggle"}


class Trainer(Person):
    def __init__(self, simulation: Scene, seed: int) -> None:
        super().__init__(simulation)
        self._rng = Random(f"trainer {seed}")

    def command(self, name: str, wanted: str | None, reward: str = "treat") -> Script[str | None]:
        """Show a command, and reward the `wanted` trick with a tag. Gives the trick done."""
        if self.world.cell != self.world.start:
            self.world.carry()
        yield from self.show(name)
        decision = yield from self.event("decision", 5.0)
        if decision is None:
            return None
        yield from self.event("mode", 20.0, mode="hoping")
        yield from self.wait(self._rng.uniform(0, LATE_S))
        if (decision["action"] == wanted) != (self._rng.random() < ERROR_SHARE):
            yield from self.show(reward, "reward" if reward == "treat" else "cue")
        yield from self.until(lambda: self.simulation.telemetry()["mode"] == "waiting", 20.0)
        yield from self.wait(2.0)
        return str(decision["action"])

    def teach(
        self, lesson: Mapping[str, str | None], showings: int, reward: str = "treat"
    ) -> Script[list[bool]]:
        """Show the commands in turn. Gives whether each showing was obeyed."""
        names, obeyed = list(lesson), []
        for showing in range(showings):
            name = names[showing % len(names)]
            trick = yield from self.command(name, lesson[name], reward)
            obeyed.append(trick == lesson[name])
        return obeyed

    def charge(self, clicker: str, pairings: int) -> Script[None]:
        """Pair a tag with the reward button, so that it can stand in for it."""
        for _ in range(pairings):
            yield from self.show(clicker)
            yield from self.wait(0.8)
            self.world.press("enter")
            yield from self.wait(6.0)
