"""Maps fitted on held-out data that make confidence match accuracy."""
