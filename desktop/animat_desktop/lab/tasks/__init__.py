"""Tasks on the simulated robot: one run for `animat sim`, or many seeds and many tasks."""
