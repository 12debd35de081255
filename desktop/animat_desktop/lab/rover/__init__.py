"""Experiments on the whole simulated robot: through its tags, sonar and wheels."""
