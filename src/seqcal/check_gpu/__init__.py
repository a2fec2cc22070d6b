"""`python -m seqcal.check_gpu` checks the CUDA path against the CPU's, and times it."""
