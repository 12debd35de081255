"""One module for each `animat` command, with `configure(parser)` and `run(args)`."""
