"""The peers' tasks, and the requirements of their environments, which may lack seqcal."""
