"""The brick's display, which under brickrun is the terminal on standard output.

This module loads before all others, to give a sign of life, so it imports next to nothing.
"""

import os
import termios

FONT = "Lat15-TerminusBold14"
COLUMNS, ROWS = 22, 9


def wrap(line: str) -> "list[str]":
    """A line as rows that fit the screen. (textwrap takes the brick half a second to import.)"""
    rows = []
    while len(line) > COLUMNS:
        cut = line.rfind(" ", 1, COLUMNS + 1)
        cut = COLUMNS if cut < 0 else cut
        rows.append(line[:cut])
        line = line[cut:].lstrip()
    return [*rows, line]


class Screen:
    """Does nothing unless it is `wanted`, or when the output is a file or a pipe."""

    def __init__(self, wanted: bool = True) -> None:
        self.present = wanted and os.isatty(1)
        self._lines = ()  # type: tuple[str, ...]
        self._rows = [""] * ROWS
        if self.present:
            os.system("setfont {} 2>/dev/null".format(FONT))
            self._modes = termios.tcgetattr(1)
            quiet = list(self._modes)
            quiet[3] &= ~termios.ECHO  # Or each button would type on the screen.
            termios.tcsetattr(1, termios.TCSANOW, quiet)
            self._write("\x1b[2J\x1b[?25l")

    def show(self, lines: "tuple[str, ...]") -> None:
        """Draw only the rows that changed: the console is slow."""
        if lines == self._lines or not self.present:
            return
        rows = ([row for line in lines for row in wrap(line)] + [""] * ROWS)[:ROWS]
        self._write(
            "".join(
                "\x1b[{}H\x1b[K{}".format(index + 1, row)
                for index, row in enumerate(rows)
                if row != self._rows[index]
            )
        )
        self._lines, self._rows = lines, rows

    def close(self) -> None:
        self._write("\x1b[{}H\x1b[?25h".format(ROWS))
        if self.present:
            termios.tcsetattr(1, termios.TCSAFLUSH, self._modes)

    def _write(self, text: str) -> None:
        try:
            if self.present:
                os.write(1, text.encode("utf-8", "replace"))
        except OSError:  # The terminal was an ssh login, and has gone.
            self.present = False
