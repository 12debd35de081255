"""The one version number of all three packages."""

__version__ = "0.3.0"
