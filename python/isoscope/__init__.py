"""Isoscope from Python: each command is a function, and each option a keyword.

A function takes a path or a DataFrame, and returns a DataFrame whose `attrs` hold the finding and the model:

    answer = isoscope.scale(times, efficiency=0.7, p=[64])
    print(answer.attrs["finding"])
"""

from isoscope._calls import Figure
from isoscope._process import InputError, IsoscopeError, IsoscopeWarning, RunError
from isoscope.commands import *  # noqa: F403
from isoscope.commands import __all__ as _commands

__all__ = ["Figure", "InputError", "IsoscopeError", "IsoscopeWarning", "RunError"]
__all__ += _commands
