"""Readers of the public datasets, each in the layout that its publisher's archives unpack to."""
