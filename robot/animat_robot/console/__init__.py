"""Working the robot with its own screen and buttons: the menu, calibration and the self-test."""
