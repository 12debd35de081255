"""An outcome that comes as often without a cue as with it teaches nothing (Rescorla, 1968).

The outcome's own record tallies how often it comes in a window with no cue: the background, b. A
link's tallies how often it comes after that cue: s. The outcome then counts in the error as
1 - (b / s)², in place of 1. So this works through `surprise`.
"""

from animat.hints import Record

KEPT = 0.95  # A tally covers about the last twenty trials or windows.
DOUBT = 0.05  # The background begins as if one window had passed without the outcome.


def tally(record: "Record", count: float, came: bool) -> None:
    if count > 0:
        kept = KEPT**count
        record["hits"] = record.get("hits", 0.0) * kept + (1 - kept) * came
        record["seen"] = record.get("seen", 0.0) * kept + (1 - kept)


def discount(outcome: "Record", links: "list[Record]", came: bool) -> float:
    """Tally one trial of these links. Gives (b / s)² if the outcome came, and else 0."""
    for link in links:
        tally(link, 1, came)
    background = outcome["hits"] / (outcome.get("seen", 0.0) + DOUBT)
    outcome["hits"] *= KEPT  # What is known of the background grows old.
    outcome["seen"] = outcome.get("seen", 0.0) * KEPT
    if not came:
        return 0.0
    share = max([link["hits"] / link["seen"] for link in links])
    return float(min(1.0, background / share) ** 2)
