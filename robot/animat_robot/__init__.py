"""The rover: its tasks, control loop and devices. It runs on Python 3.5 under ev3dev."""
