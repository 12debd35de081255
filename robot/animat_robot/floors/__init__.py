"""The floors that a maze can be laid on. Each takes one step at a time, and says where it is."""
