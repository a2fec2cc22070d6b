"""Speech corpora and their audio."""
