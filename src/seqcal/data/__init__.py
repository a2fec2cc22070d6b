"""Samples: reading, rendering, corrupting and storing them. No torch here."""

import os

# We report a bad image ourselves. OpenCV's call for this has moved between its versions.
os.environ.setdefault("OPENCV_LOG_LEVEL", "SILENT")
