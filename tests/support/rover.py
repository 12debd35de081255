"""A simulated rover on an open floor, and its room."""

from animat_desktop.maze import open_floor
from animat_desktop.sim.experimenters.room import Room
from animat_desktop.sim.simulation import Simulation
from animat_robot.settings import Settings


def rover(seed=1, side=9, stray_echoes=0.0, **settings):
    room = {"stray_share": stray_echoes}
    simulation = Simulation(open_floor(side), Settings(**settings), seed, room=room)
    return simulation, Room(simulation)


def events(simulation, kind):
    return [event for event in simulation.events if event["kind"] == kind]


def chance(simulation, cue, outcome="obstacle"):
    return simulation.controller.mind.conditioner.predict([cue], outcome)


def answer(simulation, do, **arguments):
    """The robot's acknowledgement of an order."""
    simulation.order(do, id="1", **arguments)
    simulation.tick()
    return events(simulation, "ack")[-1]
