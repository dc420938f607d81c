"""`run.json`: what an experiment was asked, with its seed and the software that answered."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from environment.files import read_text
from logic.chance import MAX_SEED
from logic.errors import BadInput

Record = dict[str, Any]

FORMAT_VERSION = 1
PACKAGES = ("muddylab", "environment", "agents", "learners", "logic")
_LIBRARIES = ("muddylab", "mesa", "scikit-learn", "numba", "numpy", "scipy", "pandas", "pyarrow")


@cache
def this_machine() -> dict[str, Any]:
    """The versions and the processor here. `source` tells apart edited copies of one version."""
    from llvmlite.binding import get_host_cpu_name

    root, source = Path(__file__).parents[2], hashlib.sha256()
    for package in PACKAGES:
        for path in sorted((root / package).rglob("[!.]*.py"), key=Path.as_posix):
            source.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return {
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        "source": source.hexdigest()[:16],
        "processor": f"{platform.machine()} {get_host_cpu_name()}",
    }


def provenance(kind: str, seed: int, request: dict[str, Any]) -> Record:
    """A new record. `workers` lists each kind of machine that takes part, this one first."""
    return {
        "format": f"muddylab-{kind}",
        "version": FORMAT_VERSION,
        "seed": seed,
        "request": json.loads(json.dumps(request, default=str)),
        **this_machine(),
        "workers": [this_machine()],
    }


def read_record(path: Path) -> Record:
    """A stored record, refused unless it is muddylab's and in a format that this version knows."""
    text = read_text(path, "run record", megabytes=64)
    try:
        record = json.loads(text)
    except (ValueError, RecursionError):
        record = None
    match record:
        case {"format": str(kind), "version": int(found)} if (
            kind.startswith("muddylab-") and found > FORMAT_VERSION
        ):
            raise BadInput(f"{path} has format version {found}. Upgrade muddylab.")
        case {
            "format": str(kind),
            "version": 1,
            "seed": int(seed),
            "request": dict(),
            "versions": {"muddylab": str()},
        } if kind.startswith("muddylab-") and 0 <= seed <= MAX_SEED:
            return dict(record)
    raise BadInput(f"{path} is not muddylab's record of a run.")


def kind_of(record: Record) -> str:
    """The experiment that a record belongs to: "sweep", say."""
    return str(record["format"]).removeprefix("muddylab-")


def maker(record: Record) -> str:
    """The muddylab that a record or a machine stands for, in words that tell versions apart."""
    source = f" (source {record['source']})" if "source" in record else ""
    return f"muddylab {record['versions']['muddylab']}{source}"


def differences(one: Any, other: Any, ignored: tuple[str, ...] = ()) -> list[str]:
    """The keys in which two requests differ, leaving out those `ignored` at any depth."""

    def compared(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: compared(part) for key, part in value.items() if key not in ignored}
        return [compared(part) for part in value] if isinstance(value, list) else value

    one, other = compared(one), compared(other)
    return sorted(key for key in {*one, *other} if one.get(key) != other.get(key))
