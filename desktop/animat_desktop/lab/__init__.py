"""The laboratory: experiments on the two learners, and the reports that they end in.

`lab.maze` runs a maze experiment, `lab.protocol` a conditioning experiment, and `lab.sim` tasks on
the simulated robot. Each is imported when it is first used.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from animat_desktop.lab.conditioning.interface import protocol as protocol
    from animat_desktop.lab.grid.interface import maze as maze
    from animat_desktop.lab.tasks.interface import sim as sim

_HOMES = {"maze": "grid.interface", "protocol": "conditioning.interface", "sim": "tasks.interface"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"The laboratory has no {name!r}.")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
