"""From the user's paths to files, and from zip archives to their members."""

import io
import lzma
import os
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from cogdebias.core import limits
from cogdebias.core.errors import InputError

# A table of this name in a folder describes the files beside it. `cogdebias fetch` writes one.
FOLDER_METADATA = "metadata.csv"
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")
Content = bytes | InputError


@dataclass(frozen=True)
class Source:
    name: str  # as the user would write it
    path: str  # absolute; `!/` leads into an archive
    file: Path | None = None

    @classmethod
    def of(cls, file: Path) -> "Source":
        name, path = (os.fsencode(each).decode(errors="backslashreplace") for each in (file, os.path.realpath(file)))
        return cls(name, path, file)


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def find_files(paths: list[Path], skip: list[Path]) -> tuple[list[Source], list[Path]]:
    """The files to read, in a fixed order, and the metadata tables found in folders."""
    skipped = {os.path.realpath(path) for path in skip}
    files: list[Path] = []
    tables: list[Path] = []
    for path in paths:
        if len(paths) > 1 and path.name.lower() == FOLDER_METADATA and os.path.realpath(path) not in skipped:
            tables.append(path)  # as in `run filings/*`
            continue
        before = len(files)
        entered = {os.path.realpath(path), *skipped}  # links to folders are followed, but not round in a circle
        walk = os.walk(path, onerror=lambda error: files.append(Path(error.filename)), followlinks=True)
        for root, folders, names in walk:
            places = {name: os.path.realpath(Path(root, name)) for name in sorted(folders) if not _is_litter(name)}
            folders[:] = [name for name, place in places.items() if place not in entered]
            entered.update(places.values())
            for file in (Path(root, name) for name in sorted(names) if not _is_litter(name)):
                if os.path.realpath(file) not in skipped:
                    (tables if file.name.lower() == FOLDER_METADATA else files).append(file)
        if len(files) == before:
            files.append(path)
    sources = {source.path: source for source in map(Source.of, reversed(files)) if source.path not in skipped}
    return list(reversed(sources.values())), tables


def _too_large(size: int) -> InputError:
    return InputError(
        f"the file has {size / 2**20:,.0f} MB, over the limit of {limits.MAX_FILE_BYTES // 2**20} MB: split it"
    )


def _members(source: Source, file: Path | io.BytesIO, size: int, depth: int) -> Iterator[tuple[Source, Content]]:
    if depth > limits.MAX_ARCHIVE_DEPTH:
        raise InputError(f"archives are nested more than {limits.MAX_ARCHIVE_DEPTH} deep")
    with zipfile.ZipFile(file) as archive:
        members = [
            m
            for m in archive.infolist()
            if not m.is_dir() and not any(map(_is_litter, PurePosixPath(m.filename.replace("../", "")).parts))
        ]
        if not members:
            raise InputError("the archive is empty")
        if len(members) > limits.MAX_ARCHIVE_MEMBERS:
            raise InputError(
                f"the archive has {len(members):,} files, over the limit of {limits.MAX_ARCHIVE_MEMBERS:,}"
            )
        if sum(member.file_size for member in members) > max(limits.MAX_ARCHIVE_RATIO * size, 2**24):
            raise InputError(f"the archive expands more than {limits.MAX_ARCHIVE_RATIO} times, which is over the limit")
        for member in members:
            inner = Source(f"{source.name}/{member.filename}", f"{source.path}!/{member.filename}")
            try:
                if member.file_size > limits.MAX_FILE_BYTES:
                    raise _too_large(member.file_size)
                if member.flag_bits & 1:
                    raise InputError("it is locked with a password: unpack the archive first")
                with archive.open(member) as packed:
                    data = packed.read(member.file_size + 1)  # never more than it owned up to
                if member.filename.lower().endswith(".zip"):
                    # The outer archive's size, so that nesting cannot multiply the allowance.
                    yield from _members(inner, io.BytesIO(data), min(size, member.compress_size), depth + 1)
                else:
                    yield inner, data
            except InputError as error:
                yield inner, error
            except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, NotImplementedError, EOFError, OSError) as error:
                yield inner, InputError(f"it cannot be unpacked: {error}")


def unpack(source: Source) -> Iterator[tuple[Source, Content]]:
    """A file's bytes or, for a zip archive, each member's; in their place, the reason that they cannot be had."""
    assert source.file
    try:
        size = source.file.stat().st_size
        if source.file.is_dir():
            raise InputError("the folder holds no files that can be read")
        if not source.file.is_file():
            raise InputError("this is not an ordinary file")
        if size and source.file.suffix.lower() == ".zip":
            yield from _members(source, source.file, size, 1)
        elif size > limits.MAX_FILE_BYTES:
            raise _too_large(size)
        else:
            yield source, source.file.read_bytes()
    except InputError as error:
        yield source, error
    except FileNotFoundError:
        yield source, InputError("the file does not exist")
    except OSError as error:
        yield source, InputError(f"the file cannot be read: {error.strerror}")
    except zipfile.BadZipFile:
        yield source, InputError("the zip archive is corrupt or incomplete")
