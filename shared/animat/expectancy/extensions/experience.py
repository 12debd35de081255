"""The latest steps are kept as they were sensed, so that they can be learned again (Lin, 1992).

When the agent changes its mind about what a sign is, it loses none of what it had found out.
"""

from animat.expectancy.extensions.common import Extended
from animat.expectancy.paper.hypotheses import Option, Sign
from animat.hints import Elements, Iterable, Job, Work

FEW_STEPS, MANY_STEPS = 256, 4000  # Kept before and after the signs have first been in doubt.


class Step:
    def __init__(self, before: "Elements", action: int, after: "Elements", number: int) -> None:
        self.before, self.action, self.after, self.number = before, action, after, number
        self.previous = -1  # The number of the step that led straight to this one.
        self.options = []  # type: list[Option]  # What it was learned as.
        self.start = self.outcome = ""  # The keys of its context, less any past, and of the next.


class Experience(Extended):
    def start(self) -> None:
        super().start()
        self.log = {}  # type: dict[int, Step]  # By number.
        self.cases = {}  # type: dict[Option, list[int]]  # The numbers of each option's steps.
        self.logged = 0
        self.steps_kept = FEW_STEPS
        self.latest = -1  # The number of the step that led here.

    def perceive(self, present: "Elements") -> "list[Sign]":
        if not self.taken:
            if present != self.present or self.taken is not None:
                self.latest = -1
            return super().perceive(present)
        step = Step(self.present, self.taken[0].action, present, self.logged)
        self.log[self.logged] = step
        step.previous, step.options, self.latest = self.latest, self.taken, self.logged
        self.logged += 1
        old = self.log.pop(step.number - self.steps_kept, None)
        for option in old.options if old else ():
            self.cases[option].remove(step.number - self.steps_kept)
        self._file(step)
        active = super().perceive(present)
        step.outcome = self.contexts[0].key if len(self.contexts) == 1 else ""
        return active

    def _file(self, step: Step) -> None:
        step.start = step.options[0].context.key.partition("<")[0] if len(step.options) == 1 else ""
        for option in step.options:
            self.cases.setdefault(option, []).append(step.number)

    def steps_of(self, option: Option, most: int) -> "list[Step]":
        return [self.log[number] for number in sorted(self.cases.get(option, ()))[-most:]]

    def doubt_experience(self) -> None:
        self.log, self.cases, self.latest = {}, {}, -1

    def remove_useless(self, in_use: "list[Sign]") -> None:
        super().remove_useless(in_use)
        self.doubt_experience()

    def unlearn(self, options: "Iterable[Option]", signs: "list[Sign]") -> "Job[list[Step]]":
        """Forget these options, and all that leads to or from these signs. Gives their steps.

        For a link of those signs that is older than the log, a step is made up.
        """
        touching = {link.option for sign in signs for link in sign.incoming}
        touching.update([option for sign in signs for option in sign.options])
        steps, numbers = [], set()
        for option in sorted(touching.union(options), key=lambda o: (o.context.key, o.action)):
            if option in touching and not self.cases.get(option):
                seen = [k for k in option.links if k.hits and k.delay == 1 and not k.outcome.aside]
                for link in sorted(seen, key=lambda k: k.hits * k.cm)[-1:]:
                    before, after = link.context.elements, link.outcome.elements
                    steps.append(Step(before, option.action, after, -1))
            for number in self.cases.pop(option, ()):
                numbers.add(number)
                self.log[number].options = [o for o in self.log[number].options if o is not option]
            self.forget(option)
            yield
        return steps + [self.log[number] for number in sorted(numbers)]

    def replay(self, steps: "list[Step]", action: "int | None" = None) -> "Work":
        """Learn from these steps again, with signs as they now are. `action` is under way."""
        latest = self.latest
        for step in steps:
            self.latest = step.previous
            options = [sign.options[step.action] for sign in self.recognise(step.before)[0]]
            kept, step.options = step.options, [o for o in options if o not in step.options]
            self.latest, self.trace, self.predictions = step.number, [], []
            if step.number in self.log:
                self._file(step)
            contexts, others = self.recognise(step.after)
            step.outcome = contexts[0].key if len(contexts) == 1 else ""
            active = contexts + others
            for sign in contexts + [option.context for option in options]:
                self.mark(sign, "visited", True)
            self.create_links(active, self.corroborate(step.options, active), [])
            self.note_trial(step.options, active)
            step.options = step.options + kept
            yield
        self.latest, self.trace, self.predictions = latest, [], []
        self.contexts = self.recognise(self.present)[0]
        for sign in self.contexts:
            self.mark(sign, "visited", True)
        if action is not None:
            self.taken = [sign.options[action] for sign in self.contexts]
        self.reconsider()
