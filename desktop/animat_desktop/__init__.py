"""The desktop side: command line, simulator, experiments, monitor and deploy."""
