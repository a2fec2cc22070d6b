"""Samples: reading, rendering, corrupting and storing them. No torch here."""
