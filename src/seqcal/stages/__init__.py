"""One module a workflow rule, run as `python -m seqcal.stages.NAME`."""
