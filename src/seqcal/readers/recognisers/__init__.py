"""The files that OCR and speech tools write, turned into items and judged by their references."""
