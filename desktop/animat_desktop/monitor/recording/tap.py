"""A connection that goes nowhere, for recording a simulated robot without a broker."""

from animat_robot.link import Connection


class Tap(Connection):
    """Keeps what a link publishes."""

    def __init__(self) -> None:
        self.connected, self.session = True, 1
        self.published: list[tuple[str, bytes]] = []

    def start(self, *_: object, **__: object) -> None:
        pass

    ready = idle = property(lambda _: True)

    def publish(
        self, topic: str, payload: str, retain: bool = False, confirm: bool = False
    ) -> bool:
        self.published.append((topic, payload.encode()))
        return True

    def take_messages(self) -> list[tuple[str, bytes, bool]]:
        return []

    def close(self) -> None:
        pass
