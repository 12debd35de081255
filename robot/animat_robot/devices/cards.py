"""Tells coloured cards from the floor, whatever colour the floor has."""

#: The colour sensor's codes. Black, white and brown are what it makes of most floors and hands.
CARDS = {2: "colour:blue", 3: "colour:green", 4: "colour:yellow", 5: "colour:red"}
NOTHING = 0

#: A colour that lasts for a longer drive than any card does, with no wider gap, is floor.
LYING_CARD_MM = 200
HELD_CARD_MM = 1000
GAP_MM = 100


class Cards:
    """Floor is the colour that the robot is started or put down on, and any that stretches far.

    This holds however the sensor is mounted: if it faces the air, NOTHING is its floor.
    """

    def __init__(self) -> None:
        self._last = None  # type: int | None
        self._steady = None  # type: int | None
        self._underfoot = None  # type: int | None  # Taken for floor until driving shows better.
        self._floors = set()  # type: set[int]
        self._stretches = {}  # type: dict[int, tuple[int, int]]  # Where first and last seen.

    def begin(self) -> None:
        """The robot is being started, so what the sensor sees now is no card."""
        self._underfoot = self._steady

    def see(self, code: "int | None", travel_mm: int, faces_floor: bool) -> "tuple[str, ...]":
        """The card in view, if any. `travel_mm` is the forward distance driven so far."""
        if code is None or (code == self._last == self._steady == self._underfoot in self._floors):
            return ()
        last, self._last = self._last, code
        faces_air = NOTHING in self._floors or (self._underfoot == NOTHING and not faces_floor)
        self._measure(code, travel_mm, HELD_CARD_MM if faces_air and code else LYING_CARD_MM)
        if code != last:  # The edge between two colours reads as a third.
            return ()
        if self._steady is None or (self._steady == NOTHING and code and not faces_air):
            self._underfoot = code
        self._steady = code
        if code in CARDS and code != self._underfoot and code not in self._floors:
            return (CARDS[code],)
        return ()

    def _measure(self, code: int, travel_mm: int, longest_mm: int) -> None:
        first, latest = self._stretches.get(code, (travel_mm, travel_mm))
        if abs(travel_mm - latest) > GAP_MM:
            first = travel_mm
        self._stretches[code] = (first, travel_mm)
        if abs(travel_mm - first) > longest_mm:
            self._underfoot = code
            if code == NOTHING or NOTHING in self._floors:  # It cannot face both air and floor.
                self._floors.clear()
            self._floors.add(code)
