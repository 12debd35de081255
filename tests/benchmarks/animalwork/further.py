"""Nine tasks that were written apart. One change to the default agent was made for one of them."""

from .trials import task

SIDES = ["left", "right"]


@task(actions=["left", "middle", "right"], trials=250, best=1.0)
def tone_through_distraction(rng):
    """A tone names one of three ports, and one to three idle noises come before they open."""
    tones = ["low tone", "mid tone", "high tone"]
    port = dict(zip(tones, rng.sample(["left", "middle", "right"], 3), strict=False))

    def trial(number):
        tone = rng.choice(tones)
        yield [tone]
        for _ in range(rng.randint(1, 3)):
            yield ["ports shut", rng.choice(["click", "hum", "rustle"])]
        choice = yield ["ports open"]
        return choice == port[tone]

    return trial


@task(actions=SIDES, trials=150, best=1.0)
def free_run_then_other_arm(rng):
    """One arm is run, the other if it is barred, and back at the fork the unvisited arm pays."""

    def trial(number):
        barred = rng.choice(["left", "right", None])
        visited = yield ["first run", f"{barred} barred" if barred else "both open"]
        if visited == barred:
            visited = "right" if barred == "left" else "left"
        yield ["end of arm"]
        choice = yield ["second run", "both open"]
        return choice != visited

    return trial


@task(actions=["lever", "hopper"], trials=200, best=1.0)
def counted_presses(rng):
    """The hopper holds food only after three or four presses, and nothing shows the count."""

    def trial(number):
        for presses in range(8):
            action = yield ["chamber"]
            if action == "hopper":
                return presses in (3, 4)
        return False

    return trial


@task(actions=SIDES, trials=240, best=1.0)
def digging_set_shift(rng):
    """Of two pots, one odour marks the baited one, until halfway one filling does instead."""
    kinds = [["mint", "clove"], ["sand", "sawdust"], ["smooth", "ribbed"]]
    marks = [rng.choice(kinds[0]), rng.choice(kinds[1])]

    def trial(number):
        signs = []
        for kind in kinds:
            signs += [
                f"{value} {side}" for value, side in zip(rng.sample(kind, 2), SIDES, strict=False)
            ]
        choice = yield signs
        mark = marks[0] if number < 120 else marks[1]
        return f"{mark} {choice}" in signs

    return trial


@task(actions=["press", "hold back"], trials=200, best=1.0)
def patterning(rng):
    """Pressing pays for light or tone but not both, and for buzz with fan but neither alone."""
    press = [["light"], ["tone"], ["buzz", "fan"]]
    hold_back = [["light", "tone"], ["buzz"], ["fan"]]

    def trial(number):
        shown = rng.choice(press + hold_back)
        action = yield [*shown, rng.choice(["warm floor", "cool floor"])]
        return (action == "press") == (shown in press)

    return trial


@task(actions=["oak", "ash", "elm"], trials=450, best=0.7)
def ripening_trees(rng):
    """Three trees ripen in turn, each one's chance sliding from 10% up to 90% and back."""
    trees = rng.sample(["oak", "ash", "elm"], 3)
    start = rng.randrange(225)

    def trial(number):
        tree = yield ["wood"]
        age = (start + number + 75 * trees.index(tree)) % 225
        from_ripest = min(age, 225 - age)
        return rng.random() < max(0.1, 0.9 - 0.8 * from_ripest / 75)

    return trial


@task(actions=SIDES, trials=360, best=1.0)
def reversal_at_criterion(rng):
    """One of two cards pays on either side, until ten right in a row make the other pay."""
    cards = rng.sample(["stripes", "dots"], 2)
    streak = 0

    def trial(number):
        nonlocal streak
        shown = dict(zip(SIDES, rng.sample(cards, 2), strict=False))
        choice = yield [f"{shown[side]} {side}" for side in SIDES]
        fed = shown[choice] == cards[0]
        streak = streak + 1 if fed else 0
        if streak == 10:
            cards.reverse()
            streak = 0
        return fed

    return trial


@task(actions=["left", "middle", "right"], trials=400, best=1.0)
def pictures_in_order(rng):
    """Three pictures in shuffled places must be touched in a fixed order, and a slip ends it."""
    order = rng.sample(["bird", "flower", "cup"], 3)

    def trial(number):
        shown = dict(zip(["left", "middle", "right"], rng.sample(order, 3), strict=False))
        for wanted in order:
            place = yield [f"{picture} {spot}" for spot, picture in shown.items()]
            if shown[place] != wanted:
                return False
        return True

    return trial


@task(actions=["north", "south", "east", "west"], trials=150, best=1.0)
def detour(rng):
    """From anywhere on the south side of a small yard, go round a fence to food in 14 moves."""
    moves = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
    gap = rng.choice([0, 3])
    fence = {(x, 1) for x in range(4) if x != gap}
    dish = (2 if gap == 0 else 1, 2)

    def trial(number):
        x, y = rng.randrange(4), 0
        for _ in range(14):
            dx, dy = moves[(yield [f"column {x}", f"row {y}"])]
            if 0 <= x + dx < 4 and 0 <= y + dy < 4 and (x + dx, y + dy) not in fence:
                x, y = x + dx, y + dy
            if (x, y) == dish:
                return True
        return False

    return trial


TASKS = [
    tone_through_distraction,
    free_run_then_other_arm,
    counted_presses,
    digging_set_shift,
    patterning,
    ripening_trees,
    reversal_at_criterion,
    pictures_in_order,
    detour,
]
