"""Makes importing cheaper. It is most of the brick's start-up, and most of its memory."""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from importlib.machinery import ModuleSpec, SourceFileLoader
    from types import ModuleType
    from typing import Any
else:  # `importlib` and `types` would load some of the modules that are to be put off.
    from _frozen_importlib import ModuleSpec
    from _frozen_importlib_external import SourceFileLoader

    ModuleType = type(sys)


def _load(name: str) -> "Any":
    if isinstance(sys.modules.get(name), _Deferred):
        del sys.modules[name]
    __import__(name)
    return sys.modules[name]


def _later(module: str, name: str) -> "Any":
    """A function of a module that is loaded only when the function is called."""
    return lambda *arguments, **keywords: getattr(_load(module), name)(*arguments, **keywords)


#: Libraries import these, and the robot seldom or never calls them. They would take 5 MB. Beside
#: each are the names that are looked up all the same, and what will do until it has been loaded.
_UNUSED = {
    "_ast": {},  # Ours: for task files. It takes the brick a quarter of a second.
    "fnmatch": {},  # ev3dev2: to search for devices.
    "functools": {"wraps": _later("functools", "wraps")},  # types, contextlib: for decorators.
    "hashlib": {"sha512": _later("hashlib", "sha512")},  # random: for seeds that are text.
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
        module = _load(self.__name__)
        vars(self).update(vars(module))
        return getattr(module, name)


class _Finder:
    """Goes straight to a module in its package or in the library. Python's search takes 4 ms."""

    _LIBRARY = os.path.dirname(os.__file__)

    @classmethod
    def find_spec(
        cls, name: str, path: "Iterable[str] | None", target: object = None
    ) -> "ModuleSpec | None":
        for folder in path or [cls._LIBRARY]:
            stem = folder + "/" + name.rpartition(".")[2]
            for source, folders in ((stem + ".py", None), (stem + "/__init__.py", [stem])):
                if os.access(source, os.F_OK):
                    spec = ModuleSpec(name, SourceFileLoader(name, source), origin=source)
                    spec.has_location, spec.cached = True, ""  # The loader works the second out.
                    spec.submodule_search_locations = folders
                    return spec
        return None


def lighten() -> None:
    """Call this before importing the rest."""
    sys.meta_path.insert(0, _Finder)
    for name in set(_UNUSED).difference(sys.modules):
        sys.modules[name] = _Deferred(name)
        vars(sys.modules[name]).update(_UNUSED[name])
