"""The true rover in its room. Nothing here imports the robot's code, or uses its constants.

Lengths are in mm and times in seconds. x runs east and y south from the centre of cell (0, 0).
Headings are in radians, clockwise from north.
"""
