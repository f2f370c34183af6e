"""The installed package, from a folder outside the checkout. Expected values are worked out by hand."""

import inspect
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import nbclient
import nbformat
import pandas
import pytest

import isoscope

PYTHON = Path(__file__).parents[1]
needs_figures = pytest.mark.skipif(not hasattr(isoscope, "figure"), reason="this build has no Qt")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    assert PYTHON not in Path(isoscope.__file__).parents
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def times():
    """T = n/p + 10(p - 1) thousandths of a second, so that E = 0.5 needs n = 10p(p - 1)."""
    rows = [(2**k, p, (2**k / p + 10 * (p - 1)) / 1000) for k in range(6, 15) for p in (1, 2, 4, 8, 16)]
    return pandas.DataFrame(rows, columns=["n", "threads", "seconds"])


def test_a_frame_gives_a_frame_with_the_finding_and_no_empty_column(times):
    answer = isoscope.scale(times, efficiency=0.5, p=[8, 16])
    assert list(answer["n"]) == pytest.approx([560, 2400], rel=0.05)
    assert "50% efficiency on 16" in answer.attrs["finding"] and answer.attrs["model"]
    assert not answer.isna().all().any()


def test_an_index_counts_and_each_row_names_its_series(times):
    both = pandas.concat([times.assign(build="old"), times.assign(build="new")]).set_index(["build", "n"])
    assert isoscope.scale(both)["build"].value_counts().to_dict() == {"old": 45, "new": 45}


def test_errors_and_warnings_have_our_words(times):
    with pytest.raises(isoscope.InputError, match="no column 'cells'"):
        isoscope.scale(times, size="cells")
    times.loc[3, "seconds"] = None
    with pytest.warns(isoscope.IsoscopeWarning, match="left out 1 of 45"):
        isoscope.scale(times)


def test_a_program_gets_its_words_as_they_are():
    options = {"study": "s.isoscope", "threads": 1, "visits": 1, "budget": 0.001, "busy_limit": 1}
    points = isoscope.run(
        ["echo", "--x; took {n} {unit}"], n=[5], param={"unit": "ms"}, time_from=r"took (\S+)", **options
    )
    assert list(points["seconds"]) == [0.005]
    with pytest.raises(isoscope.RunError, match="status 1") as failure:
        isoscope.run(["false"], **options)
    assert list(failure.value.table["status"]) == ["failed"]


def test_an_interrupt_stops_the_program():
    def interrupt():
        while not Path("pid").exists() or not Path("pid").read_text():
            time.sleep(0.05)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        isoscope.run(["sh", "-c", "echo $$ >pid; exec sleep 200"], study="s.isoscope", threads=1, busy_limit=1)
    assert not Path("/proc", Path("pid").read_text().strip()).exists()


def test_every_option_of_the_help_is_a_keyword():
    program = Path(sys.executable).with_name("isoscope-cli")
    flags = re.findall(r"^  --([\w-]+)", subprocess.check_output([program, "run", "--help"], text=True), re.MULTILINE)
    assert len(flags) > 30
    assert {flag.replace("-", "_") for flag in flags} - {"format"} <= set(inspect.signature(isoscope.run).parameters)


def test_the_types_are_known_to_a_checker():
    Path("use.py").write_text(
        "import isoscope\nisoscope.scale('t.csv', weak=True).attrs\nisoscope.scale('t.csv', wek=1)\n"
    )
    found = subprocess.run([sys.executable, "-m", "mypy", "use.py"], capture_output=True, text=True).stdout
    assert re.findall(r"^use.py:(\d): error", found, re.MULTILINE) == ["3"], found


@needs_figures
def test_a_figure_has_its_picture_and_its_values(times):
    figure = isoscope.figure(times, figure="speedup")
    assert "<svg" in figure._repr_svg_() and "imported" in figure.caption
    assert figure.data.query("series == 'n = 2¹⁴' and p == 2")["speedup"].item() == pytest.approx(16384 / 8202)


@needs_figures
def test_the_example_notebook_runs():
    notebook = nbclient.execute(nbformat.read(PYTHON / "example.ipynb", as_version=4), kernel_name="python3")
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)
    assert Path("report.html").exists()
