"""The errand that an exploring agent is on."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.expectancy.network import Option, Sign
    from animat.expectancy.probing import Survey  # noqa: F401
    from animat.expectancy.search import Route  # noqa: F401


class Intent:
    """What the agent is out to try, and what it need not ask again. Planning works on copies."""

    def __init__(self) -> None:
        self.route = []  # type: Route  # The options still to take; the last is the point of it.
        self.repeats = 0  # More tries that the last is to have, if it changes nothing.
        self.reason = ""
        self.patrols = 0
        self.patrol_began = -1
        self.version = -1  # Of the store, when `route` and `barren` were worked out.
        self.alert = True  # Something has happened that calls for a fresh look.
        self.setting_out = True  # No step has been taken towards the goal yet.
        self.barren = frozenset()  # type: frozenset[str]  # Searches that found nothing.
        self.surveys = {}  # type: dict[str, tuple[Survey, float]]  # By goal, with the next due.

    def copy(self) -> "Intent":
        intent = Intent.__new__(Intent)
        intent.__dict__ = self.__dict__.copy()
        return intent

    def interrupt(self) -> None:
        self.route = []
        self.alert = self.setting_out = True

    def learned_of(self, option: "Option") -> None:
        """There is news of an option, so there is no need to go and try it."""
        self.alert = True
        if self.route and self.route[-1] is option:
            self.route = []

    def next_option(self, here: "list[Sign]", version: int) -> "Option | None":
        """The route's next option, if the route still holds. A move that slipped is made again."""
        if version == self.version:
            for option in self.route[:2]:
                if option.context in here:
                    return option
        return None

    def took(self, option: "Option") -> None:
        self.route = self.route[self.route.index(option) :]
        if len(self.route) == 1:
            self.route = self.route if self.repeats > 0 else []
            self.repeats -= 1
        self.alert = True
