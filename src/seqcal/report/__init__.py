"""The HTML report, made from an experiment's tables alone."""
