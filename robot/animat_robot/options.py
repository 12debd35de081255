"""usage: ./main.py [OPTION...]

Runs the robot, beginning in its menu. UP opens the menu again, and BACK ends the run.

  --run         start the task at once
  --task NAME   one of ours, or a file in the folder tasks, in place of robot.ini's
  --seed N      fix the robot's random choices
  --calibrate   measure the wheel size and the track width, and save them
  --self-test   check each device, the battery, the card and the broker
  --move        let the self-test turn each wheel
  --detach      run on the brick's own screen, and go on after this login ends
  --stop        end the run that is going on, and wait until its memory is saved

example: ./main.py --detach --run --task forage
"""

from animat.errors import AnimatError, unknown
from animat.typed_values import read_whole

_SWITCHES = ("--help", "--run", "--calibrate", "--self-test", "--move", "--detach", "--stop")
_WITH_VALUE = ("--task", "--seed")


def parse(argv: "list[str]") -> "dict[str, str]":
    """Each option given, with its value. (argparse takes the brick over a second to import.)"""
    options = {}
    words = [part for word in argv for part in word.split("=", 1)]
    while words:
        option = words.pop(0)
        option = "--help" if option == "-h" else option
        if option not in _SWITCHES + _WITH_VALUE:
            raise unknown("option", option, _SWITCHES + _WITH_VALUE)
        if option in _WITH_VALUE and not words:
            raise AnimatError("{} needs a value.".format(option))
        options[option] = words.pop(0) if option in _WITH_VALUE else ""
    if "--seed" in options:
        options["--seed"] = str(read_whole("--seed", options["--seed"], 0))
    if "--move" in options and "--self-test" not in options:
        raise AnimatError("--move goes with --self-test.")
    return options
