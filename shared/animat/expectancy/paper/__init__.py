"""M. Witkowski, "The Role of Behavioral Extinction in Animat Action Selection", and nothing else.

Read in this order: hypotheses, network, policy_map, goals, model. Sections and equations are his.
"""
