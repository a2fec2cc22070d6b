"""Finds the strings that PSSR regularises towards."""
