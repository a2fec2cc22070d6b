"""The right answers, where they are kept apart from a model's outputs."""
