"""Names for type annotations. Only mypy needs them, and `typing` is slow to import on the brick."""

__all__ = ["Any", "Callable", "Iterable", "Iterator", "Mapping", "Sequence"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
    from typing import Any, TypeVar

    Names = str | Iterable[str]  # One name, or several.
    Elements = tuple[str, ...]  # Names, sorted and each once.
    Actions = Iterable[str] | Mapping[str, float]
    Work = Iterator[None]  # It yields after each unit, so that it can be done in slices.
    Result = TypeVar("Result")
    Job = Generator[None, None, Result]  # Work that ends with a result.
    Record = dict[str, Any]
else:
    Any = Callable = Iterable = Iterator = Mapping = Sequence = object
    Names = Elements = Actions = Work = Job = Record = object
