"""Save and quit, on the virtual brick."""

import errno

from support.virtual import on_brick, pair


def test_save_and_quit_on_a_full_card_fails_on_the_screen_and_in_its_exit_code():
    with on_brick(stay=True) as sim:
        brick = sim.brick
        brick.kernel.card_error = errno.ENOSPC
        pair(sim)
        for button in ("up", "up", "enter"):
            sim.world.press(button)
            brick.run(1)
        brick.run(5)
        shown = " ".join(brick.screen)
        assert "Cannot save the memory: the card is full" in shown and "is lost" in shown
        sim.world.press("enter")
        assert brick.run(5, until=lambda: not brick.running)
        assert brick.process.returncode == 1
