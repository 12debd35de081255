"""The experiments of Witkowski's paper, each run from the example schedule of its name."""
