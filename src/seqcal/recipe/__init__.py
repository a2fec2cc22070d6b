"""What the calibrator `recommended` reads. See docs/recommended.md."""
