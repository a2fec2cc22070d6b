"""What a model's owner runs: measuring its outputs, auditing them, and scoring new ones."""
