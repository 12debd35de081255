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

#: Imported by libraries, and never called on the robot: by random for seeds that are text, by
#: threading for tracebacks, and by paho for proxies and older brokers. They would take 3 MB.
UNUSED = ("hashlib", "linecache", "urllib.request", "uuid")


class _Deferred(ModuleType):
    """Stands in for a module, and loads it when something in it is first asked for."""

    def __getattr__(self, name: str) -> object:
        if name == "__path__":  # Asked for by every `from ... import`. None of them is a package.
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(importlib.import_module(self.__name__), name)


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
    for name in UNUSED:
        sys.modules.setdefault(name, _Deferred(name))
    hashlib = sys.modules["hashlib"]  # random asks for one of its functions by name.
    vars(hashlib).setdefault("sha512", lambda data=b"": hashlib.new("sha512", data))
