"""Our own agent, made of parts that hold one another. Start at `model.Model`."""
