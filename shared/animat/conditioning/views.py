"""The network in plain names and numbers, for people and for other programs."""

from collections import namedtuple

from animat.conditioning.store import UNMET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.conditioning.network import Network

Weight = namedtuple("Weight", "cue outcome h1 h2")


def weights(network: "Network", at: float) -> "list[Weight]":
    units = list(network.store.cues.values()) + list(network.store.patterns.values())
    return sorted(
        Weight(" & ".join(unit.cues), outcome, network.excitation(link, at), link.h2)
        for unit in units
        for outcome, link in unit.links.items()
        if outcome != UNMET
    )
