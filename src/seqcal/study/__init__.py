"""Turns the predictions of an experiment into its choices and tables."""
