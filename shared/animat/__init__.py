"""The learning core. It runs on the brick's Python 3.5 and uses no I/O, clock or library."""

import sys

from animat.errors import AnimatError

__all__ = ["AnimatError", "Conditioner", "ExpectancyAgent", "Mind"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from animat.conditioning import Conditioner
    from animat.expectancy import ExpectancyAgent
    from animat.mind import Mind
else:
    ModuleType = type(sys)

_LEARNERS = {
    "Conditioner": "animat.conditioning",
    "ExpectancyAgent": "animat.expectancy",
    "Mind": "animat.mind",
}


class _Package(ModuleType):
    """Imports a learner when it is first asked for, as that takes the brick a second or so.

    Python 3.5 has no module-level `__getattr__`.
    """

    def __getattr__(self, name: str) -> object:
        if name not in _LEARNERS:
            raise AttributeError("module 'animat' has no attribute {!r}".format(name))
        return getattr(__import__(_LEARNERS[name], fromlist=[name]), name)


sys.modules[__name__].__class__ = _Package
