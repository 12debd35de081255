"""How the things that a task awaits are carried out. Each takes at least one tick."""

import math

from animat.errors import AnimatError
from animat_robot.motion import STILL
from animat_robot.tasks.actions import Action, checked_function, cut_short
from animat_robot.tasks.state import During

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from animat_robot.tasks.actions import Move, Test
    from animat_robot.tasks.state import TaskState

_ARM_BRAKING, _ARM_CREEP_DPS, ARM_CLOSE_DEG = 4.0, 40, 4
_SHARED = "Two of these moves use the {}. Make them one after the other."
_REVIEWED_AT_REST = 15  # Units a tick, beyond those that the mind takes while the robot moves.
_CUT = object()


class Moves:
    """`dropped` lists the moves that a task file has let go of without awaiting them."""

    def __init__(self, state: "TaskState", dropped: "list[Any]") -> None:
        self._state, self._dropped = state, dropped

    def action(self, until: "Test", if_cut: "Any", move: "Any", *arguments: "Any") -> Action:
        """`move(*arguments)`, which gives `if_cut` if `until()` comes true first."""
        test = None if until is None else checked_function(until)
        return Action(self._act, test, if_cut, move, arguments)

    def _act(self, until: "Test", if_cut: "Any", move: "Any", arguments: "Any") -> "Move":
        state, during = self._state, self._state.early or During()
        state.during, state.early, began = during, None, state.ticks
        state.under_way.append(during)
        try:
            steps = move(*arguments)
            result = yield from (cut_short(steps, until, _CUT) if until else steps)
            if result is _CUT:
                result = if_cut
                self._dropped.clear()  # It had no chance to await those that it still held.
            if state.ticks == began:  # So that a loop that awaits always lets time pass.
                yield STILL
            while state.mind.agent.reviewing:  # Or the task's next call would do it in one tick.
                state.mind.agent.think(_REVIEWED_AT_REST)
                yield STILL
        finally:
            state.under_way.remove(during)
        state.during = during
        return result

    def hold(self, speeds: "tuple[int, int]", seconds: float) -> "Move":
        state = self._state
        end = state.t + seconds - 1e-6
        yield speeds
        while state.t < end:
            yield speeds
        return False

    def turn_arm(self, angle_deg: float, speed_dps: float) -> "Move":
        state, outputs = self._state, self._state.outputs
        if state.reading.arm_deg is None:
            raise AnimatError("There is no third motor. Plug one in, or simulate with --kit arm.")
        if outputs.arm_dps:
            raise AnimatError(_SHARED.format("arm"))
        target, sign = state.reading.arm_deg + angle_deg, math.copysign(1, angle_deg)
        deadline = state.t + 2 * abs(angle_deg) / speed_dps + 2
        try:
            while state.t < deadline and state.reading.arm_deg is not None:
                left = sign * (target - state.reading.arm_deg)
                if left < ARM_CLOSE_DEG:
                    return True
                speed = min(speed_dps, max(_ARM_CREEP_DPS, left * _ARM_BRAKING))
                outputs.arm_dps = int(sign * speed)
                yield STILL
            return False
        finally:
            outputs.arm_dps = 0

    def together(self, awaitables: "Sequence[Any]") -> "Move":
        moves = self._side_by_side([each.__await__() for each in awaitables])
        next(moves)  # From now on it closes them, even if it is cut short at once.
        return moves

    def _side_by_side(self, moves: "list[Any]") -> "Move":
        state, own = self._state, self._state.during
        lasts = [own] * len(moves)  # Each move has a last `await` of its own.
        results = {}  # type: dict[int, Any]
        speeds = STILL
        try:
            while len(results) < len(moves):
                yield speeds
                speeds = STILL
                for index, move in enumerate(moves):
                    state.during = lasts[index]
                    try:
                        wanted = STILL if index in results else move.send(None)
                    except StopIteration as end:
                        wanted, results[index] = STILL, end.value
                    lasts[index], state.during = state.during, own
                    if wanted != STILL and speeds != STILL:
                        raise AnimatError(_SHARED.format("wheels"))
                    speeds = speeds if wanted == STILL else wanted
            return [results[index] for index in range(len(moves))]
        finally:
            for move in moves:
                move.close()
