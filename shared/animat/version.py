"""The one version number of all three packages."""

__version__ = "0.2.0"
