"""One module for each command, found by its name.

Its docstring's first line is the help text. It offers `configure(parser)` and `run(arguments) -> exit status`.
"""
