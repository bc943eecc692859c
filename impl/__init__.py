"""The algorithms of the sources."""
