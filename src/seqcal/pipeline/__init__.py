"""What the Snakefile needs to plan an experiment. Nothing here imports torch."""
