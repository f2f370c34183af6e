"""Writes the package's module `commands` from the programs' own declarations, so that it cannot fall behind them.

Usage: write_commands.py FOLDER_OF_THE_PROGRAMS FILE
"""

import itertools
import json
import keyword
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

HEAD = '''"""Each command of Isoscope as a function. This file is written from the programs' declarations."""

import pandas

from isoscope._calls import Argument, Figure, Source, Value, ask, draw, publish
'''


def identifier(name: str) -> str:
    return name.replace("-", "_") + "_" * keyword.iskeyword(name)


@dataclass(frozen=True)
class Option:
    command: str
    purpose: str
    option: str
    help: str
    type: str
    is_positional: bool
    is_flag: bool
    is_required: bool
    repeats: bool

    @property
    def name(self) -> str:
        return "table" if self.option == "file" else identifier(self.option)

    def parameter(self) -> str:
        if self.is_flag:
            return f"{self.name}: bool = False"
        if self.is_positional and not self.repeats:
            kind = "Source"
        elif self.is_positional or self.option == "predict":
            kind = "Argument"
        else:
            kind = "float" if self.type.startswith(("FLOAT", "INT", "UINT")) else "Value"
        return f"{self.name}: {kind}" + ("" if self.is_required else " | None = None")


def commands_of(program: Path) -> dict[str, list[Option]]:
    rows = json.loads(subprocess.check_output([program, "--declarations"]))["rows"] if program.exists() else []
    return {name: list(own) for name, own in itertools.groupby((Option(**row) for row in rows), lambda o: o.command)}


def function(name: str, options: list[Option], purpose: str, result: str, call: str) -> str:
    """`call` starts the function's one statement, in which ARGUMENTS stands for the positional ones."""
    first = [option for option in options if option.is_positional]
    named = [option for option in options if not option.is_positional and option.name not in {o.name for o in first}]
    parameters = [o.parameter() for o in first] + ["*"] * bool(named) + [o.parameter() for o in named]
    manual = "\n".join([f"{purpose}.\n", *(f"{option.name}: {option.help}" for option in first + named)])
    flags = ", ".join(f"{option.option!r}: {option.name}" for option in named)
    repeated = tuple(option.option for option in named if option.repeats)
    start = call.replace("ARGUMENTS", ", ".join(option.name for option in first))
    return f"\n\ndef {name}({', '.join(parameters)}) -> {result}:\n    {manual!r}\n    return {start}, {{{flags}}}, {repeated})\n"  # noqa: E501


def without(options: list[Option], *names: str) -> list[Option]:
    return [option for option in options if option.option not in names]


def main(programs: Path, module: Path) -> None:
    functions = {}
    for command, options in commands_of(programs / "isoscope-cli").items():
        name, call = identifier(command), f"ask({command!r}, [ARGUMENTS]"
        functions[name] = function(name, without(options, "format"), options[0].purpose, "pandas.DataFrame", call)
    if drawing := commands_of(programs / "isoscope"):
        for name, command in {"finding": "finding", "report": "report", "export_figures": "export"}.items():
            options = drawing[command]
            functions[name] = function(name, options, options[0].purpose, "str", f"publish({command!r}, ARGUMENTS")
        options = without(drawing["export"], "out", "format", "list", "caption")
        options = [replace(o, is_required=o.option == "figure") for o in options]
        functions["figure"] = function("figure", options, "Draw one figure", "Figure", "draw(ARGUMENTS")
    module.write_text(HEAD + f"\n__all__ = {list(functions)}\n" + "".join(functions.values()), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
