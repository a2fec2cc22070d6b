"""Tells whether a recogniser's confidence can be trusted, and makes it trustworthy."""
