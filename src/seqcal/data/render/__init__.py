"""A synthetic word renderer that stands in for Synth90K offline."""
