"""Importing and exporting skills, as folders and as zips."""

import io
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

from pie_host.protocol.errors import PieError
from pie_host.protocol.paths import private_folder
from pie_host.protocol.skills import Skill
from pie_host.skills.discovery import load_skills, own_files
from pie_host.skills.files import explained
from pie_host.skills.library import Library

LARGEST_IMPORT = 50_000_000
MOST_FILES = 10_000
ZIP_SUFFIXES = (".zip", ".skill")

File = tuple[str, bytes]


def import_path(library: Library, path: Path) -> list[str]:
    """Copy the skills in a folder, a zip or a .md file into the library. Returns their names."""
    if path.suffix.lower() in ZIP_SUFFIXES and not path.is_dir():
        return import_files(library, _unzipped(path, path.name), within=path.stem)
    return _adopt(library, path, path.absolute().parent)


def import_upload(library: Library, files: list[File]) -> list[str]:
    if len(files) == 1 and files[0][0].lower().endswith(ZIP_SUFFIXES):
        name, content = files[0]
        return import_files(library, _unzipped(io.BytesIO(content), name), within=Path(name).stem)
    return import_files(library, files, within="skill")


def import_files(library: Library, files: Iterable[File], *, within: str) -> list[str]:
    """`within` names a skill that lies at the top and has no name of its own."""
    with explained(), tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, *_safe_parts(within))
        root.mkdir()
        for name, content in files:
            target = root.joinpath(*_safe_parts(name))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        # A picked folder, and most zips, wrap everything in one folder.
        tops = [top for top in root.iterdir() if top.name not in ("__MACOSX", ".DS_Store")]
        return _adopt(library, tops[0] if len(tops) == 1 and tops[0].is_dir() else root, root)


def export_zip(skill: Skill) -> bytes:
    buffer = io.BytesIO()
    with explained(), zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, path in own_files(skill).items():
            archive.write(path, f"{skill.name}/{name}")
    return buffer.getvalue()


def export_path(skill: Skill, destination: Path) -> Path:
    """Write a zip if `destination` is named like one, and otherwise a folder inside it."""
    as_zip = destination.suffix.lower() in ZIP_SUFFIXES
    target = destination if as_zip else destination / skill.name
    if target.exists():
        raise PieError(f"{target} is in the way. Move it, or choose another name.", "invalid")
    with explained():
        if as_zip:
            target.write_bytes(export_zip(skill))
        else:
            _copy(skill, target)
    return target


def _adopt(library: Library, path: Path, shown_from: Path) -> list[str]:
    """All of them or none, and never over an existing skill."""
    found = load_skills([path])
    if found.diagnostics:
        causes = [f"{Path(each.path).relative_to(shown_from)}: {each.message}" for each in found.diagnostics[:10]]
        raise PieError(f"Nothing was imported. {' '.join(causes)}", "invalid")
    if not found.skills:
        raise PieError("Nothing was imported, because it holds no SKILL.md.", "invalid")
    known = library.catalogue().by_name
    if taken := [name for name in found.by_name if name in known or (library.user_folder / name).exists()]:
        raise PieError(f"Nothing was imported. You already have {', '.join(taken)}. Delete or rename it.", "invalid")
    with explained(), tempfile.TemporaryDirectory(dir=private_folder(library.user_folder).parent) as staging:
        _check_size([file.stat().st_size for skill in found.skills for file in own_files(skill).values()])
        for skill in found.skills:
            _copy(skill, Path(staging, skill.name))
        for name in found.by_name:
            library.forget(name)
            Path(staging, name).rename(library.user_folder / name)
    return list(found.by_name)


def _copy(skill: Skill, folder: Path) -> None:
    for name, path in own_files(skill).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)


def _unzipped(source: Path | io.BytesIO, name: str) -> Iterator[File]:
    """A link in a zip comes out as a plain file. `zipfile` never reads past an entry's declared size."""
    try:
        with zipfile.ZipFile(source) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
            _check_size([entry.file_size for entry in entries])
            for entry in entries:
                with archive.open(entry) as file:
                    yield entry.filename, file.read(entry.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise PieError(f"{name} is not a zip that Pie can read ({error}).", "invalid") from None


def _check_size(sizes: list[int]) -> None:
    if sum(sizes) > LARGEST_IMPORT or len(sizes) > MOST_FILES:
        raise PieError("Nothing was imported. An import may hold 50 MB in 10,000 files, once unpacked.", "invalid")


def _safe_parts(name: str) -> tuple[str, ...]:
    # Read as on Windows, which splits at both kinds of slash and knows drives.
    path = PureWindowsPath(name)
    if path.anchor or not path.parts or "\0" in name or any(not part.strip(". ") for part in path.parts):
        raise PieError(f"Nothing was imported, because {name} would land outside the skill's folder.", "invalid")
    return tuple(part.replace(":", "_") for part in path.parts)
