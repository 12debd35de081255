"""Where the bundle's launcher comes in. Imports take the brick seconds, so each is made late."""

import gc
import os

from animat.errors import AnimatError
from animat_robot import options
from animat_robot.devices.screen import Screen

_NEED_NO_SCREEN = {"-h", "--help", "--self-test", "--detach", "--stop"}
_TROUBLE_SHOWN_S = 30


def main(home: str, argv: "list[str]") -> int:
    """`home` holds robot.ini, the memory and the logs. Exits 1 on a failure, 2 on wrong usage."""
    gc.disable()  # Importing makes little garbage. The run turns collection on again.
    screen = Screen(wanted=_NEED_NO_SCREEN.isdisjoint(argv))
    screen.show(("animat", "Waking up..."))
    chosen = None
    try:
        chosen = options.parse(argv)
        if "--help" in chosen:
            print(options.__doc__, end="")
            return 0
        return _dispatch(home, chosen, screen)
    except (AnimatError, OSError) as error:
        try:  # noqa: SIM105
            os.write(2, "animat: {}\n".format(error).encode("utf-8", "replace"))
        except OSError:  # Standard error may be a file on the card that has failed.
            pass
        if chosen is None:
            return 2
        _show_trouble(screen, str(error))
        return 1
    except Exception:
        _show_trouble(screen, "animat has failed. main.py.err.log says where.")
        raise
    except KeyboardInterrupt:
        return 130
    finally:
        screen.close()


def _dispatch(home: str, chosen: "dict[str, str]", screen: Screen) -> int:
    from animat_robot import imports

    imports.lighten()
    from animat_robot import lifetime

    if "--stop" in chosen:
        return lifetime.stop(home)
    if "--detach" in chosen:
        words = [word for option in sorted(chosen.items()) for word in option]
        return lifetime.detach(home, [word for word in words if word not in ("", "--detach")])
    if not os.path.isdir("/sys/class/lego-port"):
        raise AnimatError("This is not an EV3 with ev3dev. On a desktop, try 'animat sim --brick'.")
    with lifetime.claim(home):
        if "--self-test" in chosen:
            from animat_robot.console.self_test import self_test

            return self_test(home, screen, move="--move" in chosen)
        from animat_robot.run import run

        run(home, chosen, screen)
    return 0


def _show_trouble(screen: Screen, text: str) -> None:
    """The brick's screen is wiped when the program ends, so hold it until a button is pressed."""
    if screen.present and not os.isatty(2):  # At a terminal, the message stays in sight.
        import time

        from animat_robot.devices.input_events import BUTTONS_PATH, open_events, read_keys

        screen.show((text,))
        with open_events(BUTTONS_PATH) as buttons:
            for _ in range(_TROUBLE_SHOWN_S * 10):
                time.sleep(0.1)
                if read_keys(buttons):
                    break
