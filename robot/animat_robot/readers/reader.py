"""What every tag reader does."""


class Reader:
    """Made with a device path or a port. No method waits; each raises OSError if it is gone.

    A reader may repeat a resting tag or report it once: the controller makes one showing of both.
    """

    #: What to check when a reader of this kind cannot be found.
    CURE = "Check its cable."

    #: A kind that can be asked sets this False, and True once the device has shown what it is.
    answered = True

    def __init__(self, place: str) -> None:
        raise NotImplementedError

    def poll(self, t: float) -> "list[str]":
        """The ids read since the last tick, in upper-case hex. `t` is in seconds."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError
