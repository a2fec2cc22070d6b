"""Gets a public dataset: finds it under `data_root` or downloads it, and unpacks it."""
