"""The sub-commands of `imitate`, one a module.

A module's docstring is its help: a summary line, then examples. It defines `configure(parser)` and
`run(args) -> int`, and imports numpy and the library inside `run`, so that `--help` is instant.
"""
