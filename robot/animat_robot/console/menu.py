"""The menu on the brick's screen: a tree of choices, each of which ends in orders."""

from animat.hints import Any, Sequence

# The console's own orders, which the controller never sees.
CALIBRATE, SHOW_CARDS, QUIT = {"do": "calibrate"}, {"do": "show cards"}, {"do": "quit"}
_START = {"do": "start"}
_OFFERS = (("Back on start", "carried"), ("Go home", "home"))  # Shown if the task takes them.
_CUES = ("A", "B", "C", "D", "A+B", "A+C", "B+C")
_PLACES = ("home", "corner", "door")
_VISIBLE = 6


class Item:
    """Choosing it opens its `items` if it has any, and otherwise gives its `orders`."""

    def __init__(self, label: str, *orders: "dict[str, Any]", items: "Sequence[Item]" = ()) -> None:
        self.label, self.orders, self.items = label, orders, items


def _naming(label: str, name: str, role: str) -> Item:
    return Item(label, {"do": "name_tag", "name": name, "role": role})


def _tree(task: str, tasks: "Sequence[str]", orders: "Sequence[str]", tape: bool) -> "list[Item]":
    roles = [
        Item("As a cue", items=[_naming(name, name, "cue") for name in _CUES]),
        _naming("As a reward", "food", "reward"),
        Item("As a place", items=[_naming(name, name, "place") for name in _PLACES]),
    ]
    answers = [Item("No, keep it all"), Item("Yes, forget it all", {"do": "forget"})]
    return [
        Item("Start " + task, _START),
        *[Item(label, _START, {"do": verb}) for label, verb in _OFFERS if verb in orders],
        Item("Choose a task", items=[Item(name, {"do": "task", "name": name}) for name in tasks]),
        Item("Name a tag", items=roles),
        Item("Forget", items=answers),
        *[Item("Show the cards", SHOW_CARDS)] * tape,
        Item("Calibrate", CALIBRATE),
        Item("Save and quit", QUIT),
    ]


class Menu:
    """Up and down move, enter or right chooses, and left goes back."""

    def __init__(
        self, task: str, tasks: "Sequence[str]", orders: "Sequence[str]", tape: bool
    ) -> None:
        self.task = task
        self._path = [Item("", items=_tree(task, tasks, orders, tape))]
        self._cursor = 0
        self.lines = self._draw()

    def press(self, button: str) -> "tuple[dict[str, Any], ...]":
        items = self._path[-1].items
        orders = ()  # type: tuple[dict[str, Any], ...]
        if button in ("up", "down"):
            self._cursor = (self._cursor + (1 if button == "down" else -1)) % len(items)
        elif button == "left":
            if len(self._path) > 1:
                left = self._path.pop()
                self._cursor = self._path[-1].items.index(left)
        else:
            chosen, self._cursor = items[self._cursor], 0
            self._path = [*self._path, chosen] if chosen.items else self._path[:1]
            orders = chosen.orders
        self.lines = self._draw()
        return orders

    def _draw(self) -> "tuple[str, ...]":
        page = self._path[-1]
        rows = [
            ("> " if index == self._cursor else "  ") + item.label
            for index, item in enumerate(page.items)
        ]
        room = _VISIBLE - bool(page.label)
        first = max(0, self._cursor + 1 - room)
        return tuple(([page.label + ":"] if page.label else []) + rows[first : first + room])
