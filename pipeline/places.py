"""Which stored paths lie within the files and folders that a user names, and which are gone."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePath

from cogdebias.ingestion.sources import Source


def _unpacked(path: str) -> PurePath:
    """With an archive as a folder, which is how a user names its members."""
    return PurePath(path.replace("!/", "/"))


def enclosing(stored: str) -> list[PurePath]:
    """The path itself, and each archive and folder that it lies in."""
    path = _unpacked(stored)
    return [path, *path.parents]


def given_path(file: Path) -> str:
    """Absolute, with no link followed."""
    return os.fsencode(os.path.abspath(file)).decode(errors="backslashreplace")  # noqa: PTH100


class Places:
    def __init__(self, paths: Iterable[Path]) -> None:
        self.roots = {_unpacked(each) for path in paths for each in (Source.of(path).path, given_path(path))}

    def __contains__(self, stored: str) -> bool:
        return not self.roots.isdisjoint(enclosing(stored))


def is_gone(stored: str) -> bool:
    """Only if it is surely not there. One in a folder that cannot be read may well be."""
    try:
        Path(stored.partition("!/")[0]).stat()
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False
    return False
