"""Turns a function's arguments into a command line, and its output into a DataFrame or a figure."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import pandas

from isoscope._process import RunError, call

Scalar: TypeAlias = str | float | os.PathLike[str]
Source: TypeAlias = str | os.PathLike[str] | pandas.DataFrame
Value: TypeAlias = Scalar | Iterable[Scalar] | Mapping[str, Scalar | Iterable[Scalar]]
Argument: TypeAlias = Value | pandas.DataFrame | None


@dataclass(frozen=True)
class Figure:
    """A figure as SVG, which Jupyter shows inline, with its caption and its plotted values."""

    svg: str = field(repr=False)
    caption: str
    data: pandas.DataFrame = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


class Words:
    """A command line in the making. DataFrames become files in `folder`."""

    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.has_frame = False

    def of(self, value: Argument) -> list[str]:
        if value is None:
            return []
        if isinstance(value, pandas.DataFrame):
            self.has_frame = True
            path = Path(tempfile.mkdtemp(dir=self.folder)) / "table.csv"
            value.to_csv(path, index=any(name is not None for name in value.index.names))
            return [str(path)]
        if isinstance(value, Mapping):
            return [f"{name}={','.join(self.of(each))}" for name, each in value.items()]
        if isinstance(value, Iterable) and not isinstance(value, str):
            return [word for each in value for word in self.of(each)]
        return [str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)]

    def flags(self, options: Mapping[str, Argument], repeated: Iterable[str]) -> list[str]:
        words = []
        for name, value in options.items():
            if isinstance(value, bool):
                words += [f"--{name}"] * value
            elif values := self.of(value):
                for each in values if name in repeated else [",".join(values)]:
                    words += [f"--{name}={each}"] if each else [f"--{name}", ""]
        return words

    def study(self, source: Source | None) -> list[str]:
        """Figures are drawn from studies, so a table is first imported into one."""
        paths = self.of(source)
        if not paths or paths[0].endswith(".isoscope"):
            return paths
        study = str(self.folder / f"{Path(paths[0]).stem}.isoscope")
        call("isoscope-cli", ["import", "--study", study, *["--decimal=point"] * self.has_frame, "--", *paths])
        return [study]


def frame_of(printed: str) -> pandas.DataFrame:
    answer = json.loads(printed)
    frame = pandas.DataFrame(answer.pop("rows")).dropna(axis="columns", how="all")
    frame.attrs.update(answer)
    return frame


def ask(
    command: str, arguments: list[Argument], options: dict[str, Argument], repeated: tuple[str, ...]
) -> pandas.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        words = Words(folder)
        last = [word for argument in arguments for word in words.of(argument)]
        if words.has_frame and options.get("decimal", "") is None:
            options["decimal"] = "point"
        line = [command, *words.flags(options, repeated), "--format=json", *["--"] * bool(last), *last]
        try:
            printed = call("isoscope-cli", line)
        except RunError as error:
            error.table = frame_of(error.output) if error.output else None
            raise
    return frame_of(printed) if printed else pandas.DataFrame()


def publish(command: str, source: Source | None, options: dict[str, Argument], repeated: tuple[str, ...]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        words = Words(folder)
        return call("isoscope", [command, *words.study(source), *words.flags(options, repeated)]).strip()


def draw(source: Source | None, options: dict[str, Argument], repeated: tuple[str, ...]) -> Figure:
    with tempfile.TemporaryDirectory() as folder:
        chosen = {"subject": options["subject"] or "first", "out": folder, "format": "svg,csv", "caption": "beside"}
        publish("export", source, options | chosen, repeated)
        file = next(Path(folder).glob("*.svg"))
        return Figure(
            file.read_text(encoding="utf-8"),
            file.with_name(f"{file.stem}-caption.txt").read_text(encoding="utf-8").strip(),
            pandas.read_csv(file.with_suffix(".csv")).dropna(axis="columns", how="all"),
        )
