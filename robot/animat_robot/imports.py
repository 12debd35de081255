"""Makes importing cheaper. It is most of the brick's start-up, and most of its memory."""

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType
else:
    ModuleType = type(sys)


def _sha512(data: bytes = b"") -> object:
    return sys.modules["hashlib"].new("sha512", data)


#: Libraries import these, and the robot seldom or never calls them. They would take 5 MB. Beside
#: each are the names that are looked up all the same, and what will do until it has been loaded.
_UNUSED = {
    "_ast": {},  # Ours: for task files. It takes the brick a quarter of a second.
    "hashlib": {"sha512": _sha512},  # random: for seeds that are text.
    "linecache": {},  # threading: for tracebacks.
    "ssl": {"SSLWantReadError": (), "SSLWantWriteError": ()},  # paho: for TLS.
    "urllib.request": {},  # paho: for proxies.
    "uuid": {},  # paho: for older brokers.
}  # type: dict[str, dict[str, object]]


class _Deferred(ModuleType):
    """Stands in for a module, and loads it when something more is asked of it."""

    def __getattr__(self, name: str) -> object:
        if name == "__path__":  # Every `from ... import` asks. None of them is a package.
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        module = importlib.import_module(self.__name__)
        vars(self).update(vars(module))
        return getattr(module, name)


class _OwnModules:
    """Goes straight to each of our hundred modules. Python's search for one takes 4 ms."""

    @staticmethod
    def find_spec(
        name: str, path: "Sequence[str] | None", target: object = None
    ) -> "ModuleSpec | None":
        if path and name.startswith(("animat.", "animat_robot.")):
            source = path[0] + "/" + name.rpartition(".")[2] + ".py"
            if os.access(source, os.F_OK):
                spec = ModuleSpec(name, SourceFileLoader(name, source), origin=source)
                spec.has_location, spec.cached = True, ""  # The loader works the second out.
                return spec
        return None


def lighten() -> None:
    """Call this before importing the rest."""
    sys.meta_path.insert(0, _OwnModules)
    for name in set(_UNUSED).difference(sys.modules):
        sys.modules[name] = _Deferred(name)
        vars(sys.modules[name]).update(_UNUSED[name])
