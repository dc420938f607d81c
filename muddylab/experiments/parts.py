"""Finished pieces of an experiment, kept as files."""

import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from environment.files import replacing
from logic.errors import Failed


class Parts:
    """The parts of one attempt at an experiment. With no `folder`, nothing is kept.

    A part holds the results of a span of numbered runs or games. Its name gives the attempt, the
    span and a checksum, so that a damaged part is noticed and another attempt's is never read.
    """

    def __init__(self, folder: Path | None = None, attempt: str = "") -> None:
        self.folder, self.attempt = folder, attempt

    def keep(self, span: range, data: bytes) -> None:
        if self.folder is not None:
            name = f"{self.attempt}-{span.start}-{span.stop}-{zlib.crc32(data):08x}.part"
            with replacing(self.folder / name) as draft:
                draft.write_bytes(data)

    def read(self) -> Iterator[tuple[range, bytes]]:
        """Each sound part, in order. A damaged one is removed, so that its work is done again."""
        for start, stop, checksum, path in self._listed():
            data = path.read_bytes()
            if zlib.crc32(data) == checksum:
                yield range(start, stop), data
            else:
                path.unlink()

    def read_all(self, total: int) -> Iterator[bytes]:
        """The parts of finished work, in order. It fails if one has been lost since it was kept."""
        found = 0
        for span, data in self.read():
            found += len(span)
            yield data
        if found != total:
            raise Failed(f"A part in {self.folder} was damaged. The same command does it again.")

    def remove(self) -> None:
        for *_, path in self._listed():
            path.unlink()

    def _listed(self) -> list[tuple[int, int, int, Path]]:
        pattern = re.compile(rf"{re.escape(self.attempt)}-(\d+)-(\d+)-([0-9a-f]{{8}})\.part")
        return sorted(
            (int(name[1]), int(name[2]), int(name[3], 16), path)
            for path in (self.folder.iterdir() if self.folder else ())
            if (name := pattern.fullmatch(path.name))
        )
