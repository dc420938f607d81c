"""Where an experiment's results go, and what its files are called."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from logic.errors import BadInput, look_up

FORMATS = ("png", "pdf", "svg")
SWEEP_FIGURES = ("solved", "textbook", "knew", "wrong", "rounds", "error", "lessons_given")
_NOT_WRITTEN = ("jpg", "jpeg", "eps", "tif", "tiff", "parquet", "xlsx", "tsv", "json", "html")
"""Endings that ask for a file of a kind that no study writes, and surely not for a folder."""
_WITH_REPLICATES = ("sweep", "scale")


@dataclass(frozen=True)
class Output:
    """`path` is a folder, or one file if `single`; with None, nothing is written.

    `force` allows earlier results to be replaced, and `resume` the work of a user's own code to
    be used again.
    """

    path: Path | None = None
    single: bool = False
    format: str = "png"
    force: bool = False
    resume: bool = False

    @classmethod
    def of(
        cls, out: str | Path | None, format: str | None, force: bool, resume: bool = False
    ) -> Self:
        """A study's output: a folder, unless `out` is named like a table or a figure."""
        if out is None:
            if format is not None:
                raise BadInput("format applies to the figures that are written: give out too.")
            return cls(resume=resume)
        path = Path(out)
        ending = path.suffix.lower().removeprefix(".")
        single = ending in ("csv", *FORMATS) and not path.is_dir()
        if ending in _NOT_WRITTEN and not path.is_dir():
            raise BadInput(
                f"A study cannot write a .{ending} file. Give out a folder's name, or one that "
                "ends in .csv, .png, .pdf or .svg."
            )
        if format is not None:
            format = look_up("format", str(format).lstrip("."), {name: name for name in FORMATS})
            if single and format != ending:
                raise BadInput(f"{out} is not a .{format} file. Leave out format.")
        return cls(path, single, ending if single else format or "png", force, resume)


def table_names(kind: str) -> list[str]:
    """The tables in an experiment's folder, the main one first."""
    return ["results.csv", "summary.csv"] if kind in _WITH_REPLICATES else [f"{kind}.csv"]


def figure_stems(kind: str) -> tuple[str, ...]:
    return SWEEP_FIGURES if kind == "sweep" else (kind,)


def result_paths(folder: Path, kind: str) -> list[Path]:
    """Every table and figure that this kind of experiment can leave in a folder."""
    figures = [f"{stem}.{ending}" for stem in figure_stems(kind) for ending in FORMATS]
    return [folder / name for name in (*table_names(kind), *figures)]
