"""What the robot can be asked to do."""
