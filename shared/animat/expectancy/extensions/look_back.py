"""Part of `one_situation`: only the cause of a goal is sought further back than one step.

To link every sign to the whole trace, as section 6 does, fills the map with paths that only restate
others. With this a long `max_delay` costs nothing until a goal comes that nothing has foretold.
"""

from animat.expectancy.extensions.common import Extended
from animat.expectancy.paper.hypotheses import Link, Option, Sign

EXPLAINS = 0.75  # A goal that was foretold with at least this Cm needs no cause further back.


class LookBack(Extended):
    def causes(self, sign: Sign, held: "list[Link]", wanted: bool) -> "list[list[Option]]":
        if not any(link.outcome is sign for link in held):
            held += filter(None, [self.create(option, sign, 1) for option in self.trace[0]])
        for link in held:
            if link.outcome is sign and (link.cm >= EXPLAINS or link.option in self.branching):
                return []
        return [[], *self.trace[1:]] if wanted else []
