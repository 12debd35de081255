"""Designs that can be run, but whose results would puzzle a person who meant something else."""

from collections.abc import Iterator

from animat_desktop.lab.conditioning.design import Phase, Protocol, label


def cautions(protocol: Protocol, window_s: float | None) -> Iterator[str]:
    """`window_s` is None for models that have no traces."""
    phases, steps = [phase for group in protocol.groups.values() for phase in group], protocol.steps
    waits = (each.at - at for step in steps for each in step.outcomes for _, at in step.onsets)
    if window_s and (longest := max(waits, default=0)) > window_s:
        yield (
            f"An outcome comes {longest:g} s after a cue, whose trace lasts {window_s:g} s. "
            "To pair them, give a longer --set window."
        )
    shown = {cue for step in steps if step.kind == "trial" for cue in step.cues}
    if strangers := sorted({cue for step in steps for cue in step.cues} - shown):
        yield f"Probed, but in no trial: {', '.join(label([cue]) for cue in strangers)}."
    if any(map(_hides_a_probe, phases)):
        yield "A probe is read amid the trials of its phase. Give a final one a phase of its own."


def _hides_a_probe(phase: Phase) -> bool:
    """It ends, as written, with a single probe that is not read last."""
    if phase.order != "interleaved" or not phase.counts:
        return False
    count, last = phase.counts[-1]
    repeats = any(n > 1 and step.kind == "trial" for n, step in phase.counts)
    return repeats and count == 1 and last.kind == "probe"
