"""Twelve standard tasks. The default agent was developed on them."""

from .trials import task

SIDES = ("left", "right")
COLOURS = ("red", "green", "blue")


@task(actions="abcd", trials=200, best=0.8)
def four_levers(rng):
    """They pay 20, 35, 50 and 80% of the time."""
    pays = dict(zip("abcd", rng.sample([0.2, 0.35, 0.5, 0.8], 4), strict=True))

    def trial(number):
        lever = yield ["box"]
        return rng.random() < pays[lever]

    return trial


@task(actions=SIDES, trials=400, best=0.8)
def probabilistic_reversal(rng):
    """One side pays 80% and the other 20%. They swap every 40 trials."""
    sides = rng.sample(SIDES, 2)

    def trial(number):
        side = yield ["box"]
        return rng.random() < (0.8 if side == sides[number // 40 % 2] else 0.2)

    return trial


@task(actions=SIDES, trials=480, best=0.68)
def two_step(rng):
    """A side leads to its own room 80% of the time. The rooms pay 80 and 20%, and swap every 60."""
    rooms = rng.sample(SIDES, 2)

    def trial(number):
        side = yield ["start"]
        room = side if rng.random() < 0.8 else SIDES[side == "left"]
        yield [f"{room} room"]
        return rng.random() < (0.8 if room == rooms[number // 60 % 2] else 0.2)

    return trial


def t_maze(rng, stem):
    arms = dict(zip(COLOURS, rng.sample(SIDES, 2), strict=False))

    def trial(number):
        colour = rng.choice(sorted(arms))
        yield ["start", colour]
        for cell in range(stem):
            yield [f"cell {cell}"]
        return (yield ["junction"]) == arms[colour]

    return trial


@task(actions=SIDES, trials=100, best=1)
def t_maze_stem_1(rng):
    """A colour at the start names the arm. One cell lies between."""
    return t_maze(rng, 1)


@task(actions=SIDES, trials=100, best=1)
def t_maze_stem_6(rng):
    """Six cells lie between."""
    return t_maze(rng, 6)


@task(actions=SIDES, trials=300, best=1)
def match_to_sample(rng):
    """One of three colours; darkness; then it and another, left and right."""

    def trial(number):
        shown = rng.sample(COLOURS, 2)
        sample = rng.choice(shown)
        yield [f"sample {sample}"]
        yield ["dark"]
        side = yield [f"{side} {colour}" for side, colour in zip(SIDES, shown, strict=True)]
        return shown[SIDES.index(side)] == sample

    return trial


@task(actions="abc", trials=100, best=1)
def one_dimension_of_four(rng):
    """Four dimensions have three values each, and one of them names the key."""
    dimension, keys = rng.randrange(4), rng.sample("abc", 3)

    def trial(number):
        values = [rng.randrange(3) for _ in range(4)]
        key = yield [f"dimension {d} is {value}" for d, value in enumerate(values)]
        return key == keys[values[dimension]]

    return trial


@task(actions=SIDES, trials=100, best=1)
def biconditional(rng):
    """Two of four two-valued signs together name the side."""
    one, two = rng.sample(range(4), 2)

    def trial(number):
        values = [rng.randrange(2) for _ in range(4)]
        side = yield [f"sign {n} is {value}" for n, value in enumerate(values)]
        return side == SIDES[values[one] == values[two]]

    return trial


@task(actions="abc", trials=100, best=1)
def chain_of_three(rng):
    """Three actions in the right order, with no sign of progress."""
    chain = rng.choices("abc", k=3)

    def trial(number):
        return [(yield ["box"]), (yield ["box"]), (yield ["box"])] == chain

    return trial


@task(actions="abcdef", trials=100, best=1)
def six_switches(rng):
    """Each toggles one lamp. From a random start, light them all within eight presses."""
    lamps = dict(zip("abcdef", rng.sample(range(6), 6), strict=True))

    def trial(number):
        lit = rng.randrange(63)
        for _ in range(8):
            signs = [f"lamp {n} {'on' if lit >> n & 1 else 'off'}" for n in range(6)]
            lit ^= 1 << lamps[(yield signs)]
            if lit == 63:
                return True
        return False

    return trial


@task(actions=("left", "stay", "right"), trials=150, best=1)
def catch(rng):
    """A ball falls six rows in one of five columns, and the paddle must be under it."""

    def trial(number):
        ball, paddle = rng.randrange(5), 2
        for row in range(6):
            move = yield [f"row {row}", f"ball {ball}", f"paddle {paddle}"]
            paddle = min(max(paddle + (move == "right") - (move == "left"), 0), 4)
        return paddle == ball

    return trial


@task(actions=("left", "straight", "right"), trials=100, best=1)
def follow_a_line(rng):
    """Keep to a bending edge for 25 steps, by three noisy shades."""

    def trial(number):
        offset = bend = 0.0
        for _ in range(25):
            seen = offset + rng.gauss(0, 0.15)
            move = yield ["black" if seen < -0.5 else "white" if seen > 0.5 else "grey"]
            bend = min(max(bend + rng.gauss(0, 0.15), -0.5), 0.5)
            offset += bend + 0.8 * ((move == "right") - (move == "left"))
            if abs(offset) > 2:
                return False
        return True

    return trial


TASKS = [
    *(four_levers, probabilistic_reversal, two_step, t_maze_stem_1, t_maze_stem_6, match_to_sample),
    *(one_dimension_of_four, biconditional, chain_of_three, six_switches, catch, follow_a_line),
]
