"""The EV3's own hardware, through python-ev3dev2. `brick.BrickBody` joins it into one Body."""
