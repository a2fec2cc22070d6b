"""Recognisers: an encoder and a head, attention or CTC."""
