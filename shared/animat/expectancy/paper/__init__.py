"""M. Witkowski, "The Role of Behavioral Extinction in Animat Action Selection", and nothing else.

Sections and equations are his. Start at `model.Model.sense`.
"""
