"""The `seqcal` command: one module a subcommand."""
