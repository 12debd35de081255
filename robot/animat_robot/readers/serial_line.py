"""A serial port that never waits. (pyserial takes the brick about a second to import.)"""

import os
import termios


class SerialLine:
    """Eight data bits, no parity, one stop bit."""

    def __init__(self, path: str, baud: int) -> None:
        self._fd = os.open(path, os.O_RDWR | os.O_NOCTTY | os.O_NONBLOCK)
        try:
            speed = getattr(termios, "B{}".format(baud))
            characters = termios.tcgetattr(self._fd)[6]
            characters[termios.VMIN], characters[termios.VTIME] = 1, 0
            control = termios.CS8 | termios.CREAD | termios.CLOCAL
            termios.tcsetattr(
                self._fd, termios.TCSANOW, [0, 0, control, 0, speed, speed, characters]
            )
            termios.tcflush(self._fd, termios.TCIFLUSH)  # Old frames would look current.
        except termios.error as error:
            self.close()
            raise OSError("{} is not a serial port".format(path)) from error

    def read(self) -> bytes:
        """All that has arrived."""
        try:
            data = os.read(self._fd, 4096)
        except BlockingIOError:
            return b""
        if not data:
            raise OSError("the adapter was unplugged")
        return data

    def write(self, data: bytes) -> None:
        os.write(self._fd, data)

    def close(self) -> None:
        os.close(self._fd)
