"""Runs the programs that the package holds, and turns what they say into progress, warnings and exceptions."""

import os
import signal
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NoReturn

import pandas
from tqdm.auto import tqdm

PROGRAMS = Path(__file__).parent / "native" / "bin"


class IsoscopeError(Exception):
    """What a command refused, or what failed."""

    output: str = ""


class InputError(IsoscopeError, ValueError):
    """Bad usage or bad input, which the command line ends with status 2."""


class RunError(IsoscopeError, RuntimeError):
    """A point or the job failed. `table` holds the answer, if there is one all the same."""

    table: pandas.DataFrame | None = None


class IsoscopeWarning(UserWarning):
    """Something about an answer that may be wrong."""


def follow(lines: Iterable[str]) -> list[str]:
    """Draws the progress, and returns the other lines."""
    others = []
    with tqdm(delay=1, leave=False) as bar:
        for line in lines:
            if line.startswith("progress: "):
                done, total, doing = line.rstrip("\n").split(" ", 3)[1:]
                bar.total = int(total)
                bar.set_postfix_str(doing, refresh=False)
                bar.update(int(done) - bar.n)
            else:
                others.append(line.rstrip("\n"))
    return others


def call(program: str, arguments: Sequence[str]) -> str:
    """Returns the program's standard output. An interrupt stops it, and keeps every finished visit."""
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as output,
        subprocess.Popen(
            [PROGRAMS / program, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            env=os.environ | {"ISOSCOPE_PROGRESS_LINES": "1"},
        ) as process,
    ):
        try:
            lines = follow(process.stderr or ())
            status = process.wait()
        except KeyboardInterrupt:
            process.send_signal(signal.SIGINT)
            process.communicate()
            raise
        output.seek(0)
        printed = output.read()
    for line in lines:
        if line.startswith("warning: "):
            warnings.warn(line.removeprefix("warning: "), IsoscopeWarning, stacklevel=4)
    message = "\n".join(line.removeprefix(f"{program}: ") for line in lines if not line.startswith("warning: "))
    if status == 128 + signal.SIGINT:
        raise KeyboardInterrupt
    if status != 0:
        error = (InputError if status == 2 else RunError)(message or f"{program} ended with status {status}")
        error.output = printed
        raise error
    if message and program == "isoscope-cli":
        print(message, file=sys.stderr)
    return printed


def become(program: str) -> NoReturn:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAMS / program, [program, *sys.argv[1:]])


def window() -> NoReturn:
    become("isoscope")


def command_line() -> NoReturn:
    become("isoscope-cli")
