"""Whoever acts on the simulated room: each is an `async def main(room)` that the tick drives."""
