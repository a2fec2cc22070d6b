"""Training objectives: plain torch modules, each written once for both heads."""
