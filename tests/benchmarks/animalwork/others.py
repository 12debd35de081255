"""More tasks of the same kinds. The default agent was developed on these too."""

from .trials import task

SIDES = ("left", "right")


@task(actions=SIDES, trials=150, best=1)
def delayed_alternation(rng):
    """Food is on the side that was not taken last time."""
    last = [None]

    def trial(number):
        yield ["start"]
        side = yield ["junction"]
        fed, last[0] = side != last[0], side
        return fed

    return trial


@task(actions=SIDES, trials=200, best=0.95)
def serial_reversal(rng):
    """One side always pays, and it changes every 20 trials."""

    def trial(number):
        return (yield ["box"]) == SIDES[number // 20 % 2]

    return trial


@task(actions=("go", "wait"), trials=150, best=1)
def negative_patterning(rng):
    """A light or a tone alone says go. Both, or neither, say wait. A fan means nothing."""

    def trial(number):
        cues = [cue for cue in ("light", "tone") if rng.random() < 0.5]
        action = yield ["box", *cues, *["fan"] * (rng.random() < 0.5)]
        return (action == "go") == (len(cues) == 1)

    return trial


@task(actions=("go", "wait"), trials=200, best=1)
def occasion_setting(rng):
    """A tone says go only if a light came a while before it."""

    def trial(number):
        light, tone = rng.random() < 0.5, rng.random() < 0.7
        yield ["box", *["light"] * light]
        for _ in range(rng.randint(1, 3)):
            yield ["box"]
        return ((yield ["lever", *["tone"] * tone]) == "go") == (light and tone)

    return trial


@task(actions=SIDES, trials=300, best=0.98)
def set_shifting(rng):
    """The rule is by colour, then shape, then colour reversed."""

    def trial(number):
        values = [rng.randrange(2) for _ in range(3)]
        side = yield [
            f"{name} {v}" for name, v in zip(("colour", "shape", "size"), values, strict=True)
        ]
        return side == SIDES[(values[0], values[1], 1 - values[0])[number // 100]]

    return trial


@task(actions=("press", "collect"), trials=100, best=1)
def fixed_number(rng):
    """Exactly four presses, and then the magazine."""

    def trial(number):
        for presses in range(10):
            if (yield ["box"]) == "collect":
                return presses == 4
        return False

    return trial


@task(actions=SIDES, trials=200, best=1)
def t_maze_with_distractors(rng):
    """A smell at the start names the arm. Sounds come and go in the stem."""

    def noise():
        return [sound for sound in ("hum", "click", "hiss") if rng.random() < 0.3]

    def trial(number):
        smell = rng.randrange(2)
        yield ["start", f"smell {smell}", *noise()]
        for cell in range(3):
            yield [f"cell {cell}", *noise()]
        return (yield ["junction", *noise()]) == SIDES[smell]

    return trial


@task(actions=("forward", "left", "right"), trials=100, best=1)
def walked_t_maze(rng):
    """Only `forward` goes up the stem, the arm is sensed, and there are 15 steps."""

    def trial(number):
        side, cell = rng.choice(SIDES), 0
        for step in range(15):
            action = yield [f"cell {cell}", *[f"cue {side}"] * (step == 0)]
            if cell == 4 and action != "forward":
                yield [f"{action} arm"]
                return action == side
            cell = min(cell + (action == "forward"), 4)
        return False

    return trial


@task(actions=SIDES, trials=300, best=1)
def same_or_different(rng):
    """A colour, a pause, and a colour. Left says that they were the same."""

    def trial(number):
        one = rng.choice(["red", "green", "blue"])
        two = one if rng.random() < 0.3 else rng.choice(["red", "green", "blue"])
        yield ["sample", one]
        yield ["pause"]
        return ((yield ["test", two]) == "left") == (one == two)

    return trial


@task(actions="abc", trials=300, best=0.8)
def cued_levers(rng):
    """A colour says which lever pays 80%. The others pay 20%. A shape means nothing."""

    def trial(number):
        colour = rng.randrange(3)
        lever = yield [f"colour {colour}", f"shape {rng.randrange(3)}"]
        return rng.random() < (0.8 if lever == "abc"[colour] else 0.2)

    return trial


@task(actions=("left", "right", "pull"), trials=100, best=1)
def hidden_latch(rng):
    """A pull at one end of a corridor unlatches the other end, and nothing shows it."""

    def trial(number):
        cell, unlatched = 2, False
        for _ in range(25):
            action = yield [f"cell {cell}"]
            unlatched = unlatched or (cell, action) == (0, "pull")
            cell = max(cell + (action == "right") - (action == "left"), 0)
            if cell == 5 and unlatched:
                return True
            cell = min(cell, 4)
        return False

    return trial


@task(actions="abc", trials=100, best=1)
def sequence_in_a_stream(rng):
    """Three actions in order, anywhere among twelve."""
    chain = "".join(rng.sample("abc", 3))

    def trial(number):
        done = ""
        while len(done) < 12 and not done.endswith(chain):
            done += yield ["box"]
        return done.endswith(chain)

    return trial


@task(actions="abcd", trials=200, best=1)
def radial_maze(rng):
    """Four arms, and each must be entered once."""

    def trial(number):
        entered = set()
        while len(entered) < 4:
            arm = yield ["centre"]
            if arm in entered:
                return False
            entered.add(arm)
            yield [f"arm {arm}"]
        return True

    return trial


@task(actions=SIDES, trials=300, best=1)
def two_cues_apart(rng):
    """Two cues come one after the other, and the side is whether they agree."""

    def trial(number):
        one, two = rng.randrange(2), rng.randrange(2)
        yield [f"light {one}"]
        yield [f"tone {two}"]
        yield ["dark"]
        return (yield ["junction"]) == SIDES[one == two]

    return trial


@task(actions="abc", trials=400, best=0.75)
def restless_levers(rng):
    """The chances of three levers wander."""
    pays = {lever: rng.random() for lever in "abc"}

    def trial(number):
        for lever in "abc":
            pays[lever] = min(max(pays[lever] + rng.gauss(0, 0.05), 0), 1)
        lever = yield ["box"]
        return rng.random() < pays[lever]

    return trial


TASKS = [
    *(delayed_alternation, serial_reversal, negative_patterning, occasion_setting, set_shifting),
    *(fixed_number, t_maze_with_distractors, walked_t_maze, same_or_different, cued_levers),
    *(hidden_latch, sequence_in_a_stream, radial_maze, two_cues_apart, restless_levers),
]
