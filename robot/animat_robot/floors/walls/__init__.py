"""A maze of walls and boxes, in which the robot keeps its place by its wheels and its sonar."""
