"""What the `default` preset adds to the paper. docs/conditioning.md says what each part buys."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from animat.conditioning.links import Link
    from animat.conditioning.store import Store
    from animat.conditioning.traces import Trace


def pace(trace_left: float) -> float:
    return 0.84 + 0.32 * min(max(trace_left, 0.0), 1.0)


def attend(link: "Link", error: float) -> None:
    link.attention += 0.2 * (min(1.0, 0.5 + abs(error)) - link.attention)


def save(link: "Link") -> None:
    link.saved += (0.15 if link.h1 > link.saved else 0.01) * (link.h1 - link.saved)


def relearning(link: "Link") -> float:
    return 0.4 * max(0.0, link.saved - link.h1)


def recovered(link: "Link", at: float) -> float:
    rest = max(0.0, at - link.at)
    return link.h1 + max(0.0, 0.6 * link.saved - link.h1) * rest / (rest + 1800)


def compete(
    store: "Store", learners: "list[Link]", cues: "list[str]", came: bool, error: float
) -> None:
    for link in learners:
        if len(link.cues) > 1:
            continue
        for cue, rate in sorted(link.rivals.rates.items()):
            rival = store.find(cue, link.outcome)
            if rival and rival.outcome == link.outcome and cue not in cues:
                rival.h1 -= 0.2 * rate * rate * error * (rival.h1 if came else 1 - rival.h1)
                store.changed.add(rival.key)
        link.rivals.count({cue: 1.0 for cue in cues if came and cue != link.cues[0]})


def evoked(store: "Store", cues: "list[str]", outcome: str) -> "list[tuple[Link, float]]":
    found = []
    for cue in cues:
        unit = store.cues.get((cue,))
        for other, rate in sorted(unit.evokes.rates.items()) if unit else ():
            link = store.find(other, outcome)
            if link and other not in cues:
                found.append((link, rate * rate))
    return found


def chain(store: "Store", trace: "Trace", present: "list[Trace]", at: float) -> None:
    seen = {
        o.cue: 1.0 for o in present if trace.start < o.start <= trace.end and o.cue != trace.cue
    }
    store.unit((trace.cue,), at).evokes.count(seen)
