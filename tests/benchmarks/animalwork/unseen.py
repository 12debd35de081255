"""Nine tasks that were written apart, and not looked at until the default agent was finished."""

from .trials import task

SIDES = ["left", "right"]


@task(actions=SIDES, trials=250, best=1.0)
def occasion_setting(rng):
    """After a pause one sound's side depends on the lamp seen before it, and another's never."""
    usual, other = rng.sample(SIDES, 2)

    def trial(number):
        lamp = rng.choice(["steady lamp", "flashing lamp"])
        sound = rng.choice(["tone", "tone", "noise"])
        yield [lamp]
        for _ in range(rng.randint(1, 2)):
            yield ["quiet"]
        choice = yield [sound]
        return choice == (other if (lamp, sound) == ("flashing lamp", "tone") else usual)

    return trial


@task(actions=SIDES, trials=250, best=1.0)
def short_or_long(rng):
    """A tone of one or two steps names one lever, and the same tone of four or five the other."""
    short, long = rng.sample(SIDES, 2)

    def trial(number):
        length = rng.choice([1, 2, 4, 5])
        for _ in range(length):
            yield ["tone"]
        choice = yield ["levers out"]
        return choice == (short if length < 3 else long)

    return trial


@task(actions=["north", "south", "east", "west"], trials=200, best=1.0)
def radial_maze(rng):
    """Each of four unmarked arms must be entered once, starting with the one that opens first."""

    def trial(number):
        first = rng.choice(["north", "south"])
        choice = yield ["centre", f"only {first} open"]
        if choice != first:
            return False
        visited = {first}
        for _ in range(3):
            arm = yield ["centre", "all open"]
            if arm in visited:
                return False
            visited.add(arm)
        return True

    return trial


@task(actions=SIDES, trials=300, best=1.0)
def room_names_dimension(rng):
    """The sound names the lever in one room and the light in the other, and the smell never."""
    sounds, lights = ["tone", "clicks"], ["steady", "flashing"]
    lever = dict(zip(sounds, rng.sample(SIDES, 2), strict=False))
    lever.update(zip(lights, rng.sample(SIDES, 2), strict=False))

    def trial(number):
        room = rng.choice(["checked room", "plain room"])
        sound, light = rng.choice(sounds), rng.choice(lights)
        choice = yield [room, sound, light, rng.choice(["lemon", "almond", "pine"])]
        return choice == lever[sound if room == "checked room" else light]

    return trial


@task(actions=SIDES, trials=200, best=0.9)
def transverse_patterning(rng):
    """Of three shapes shown in pairs each beats the next, the winner paying 90%, the loser 10%."""
    shapes = rng.sample(["ring", "cross", "star"], 3)

    def trial(number):
        index = rng.randrange(3)
        winner, loser = shapes[index], shapes[(index + 1) % 3]
        shown = dict(zip(SIDES, rng.sample([winner, loser], 2), strict=False))
        choice = yield [f"{shown[side]} {side}" for side in SIDES]
        return rng.random() < (0.9 if shown[choice] == winner else 0.1)

    return trial


@task(actions=["blue", "yellow", "white"], trials=500, best=0.85)
def steady_and_fickle_meadows(rng):
    """The rich flower (85%, others 15%) stays put in one meadow and changes in the other."""
    flowers = ["blue", "yellow", "white"]
    rich = dict(zip(["hill", "marsh"], rng.sample(flowers, 2), strict=False))
    fickle = rng.choice(["hill", "marsh"])

    def trial(number):
        meadow = rng.choice(["hill", "marsh"])
        if meadow == fickle and rng.random() < 0.03:
            rich[meadow] = rng.choice([flower for flower in flowers if flower != rich[meadow]])
        choice = yield [meadow]
        return rng.random() < (0.85 if choice == rich[meadow] else 0.15)

    return trial


@task(actions=["left", "right", "ahead"], trials=320, best=1.0)
def plus_maze_switches(rng):
    """From either start of a plus maze a place pays, then a turn, and then each is reversed."""
    places, turns = rng.sample(["east", "west"], 2), rng.sample(SIDES, 2)
    rules = [places[0], turns[0], places[1], turns[1]]
    arms = {
        "south": {"left": "west", "right": "east", "ahead": "north"},
        "north": {"left": "east", "right": "west", "ahead": "south"},
    }

    def trial(number):
        start = rng.choice(["north", "south"])
        yield [f"{start} start"]
        turn = yield ["crossing"]
        return rules[number // 80 % 4] in (turn, arms[start][turn])

    return trial


@task(actions=SIDES, trials=400, best=1.0)
def repeat_two_lights(rng):
    """Two lights flash in turn, and then their levers must be pressed in the same order."""

    def trial(number):
        shown = [rng.choice(SIDES), rng.choice(SIDES)]
        for side in shown:
            yield [f"{side} light"]
        first = yield ["levers out"]
        second = yield ["levers out", "click"]
        return [first, second] == shown

    return trial


@task(actions=["push left", "coast", "push right"], trials=250, best=1.0)
def park_the_cart(rng):
    """A cart that keeps its speed must stop at the middle of a short track within 12 steps."""
    pushes = {"push left": -1, "coast": 0, "push right": 1}

    def trial(number):
        place, speed = rng.choice([-3, -2, 2, 3]), 0
        for _ in range(12):
            action = yield [f"place {place}", f"speed {speed}"]
            speed = max(-2, min(2, speed + pushes[action]))
            place += speed
            if abs(place) > 4:
                return False
            if place == 0 and speed == 0:
                return True
        return False

    return trial


TASKS = [
    occasion_setting,
    short_or_long,
    radial_maze,
    room_names_dimension,
    transverse_patterning,
    steady_and_fickle_meadows,
    plus_maze_switches,
    repeat_two_lights,
    park_the_cart,
]
