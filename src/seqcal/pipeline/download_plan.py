"""Plans how each reader gets its folder: from `data_root`, or by downloading and unpacking."""

from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, NamedTuple

from seqcal.catalog import READERS
from seqcal.data.download.downloadable import Downloadable
from seqcal.data.download.local import LocalCopies
from seqcal.data.download.remote import RemoteFile, how_to_get
from seqcal.data.download.table import FILES
from seqcal.data.publishers.bundles import EnglishBundle
from seqcal.data.source import Source
from seqcal.errors import InputError, nearest
from seqcal.pipeline.config import Experiment
from seqcal.pipeline.fingerprint import digest
from seqcal.pipeline.job import Job
from seqcal.pipeline.layout import Layout
from seqcal.pipeline.parts import Reader


class Placed(NamedTuple):
    """A reader that knows where its data lies, or will lie."""

    use: str
    source: Source
    root: Path
    """What its paths are relative to."""
    unpacked: str | None = None
    """The root, where a job has to make it."""

    @property
    def target(self) -> str:
        return READERS[self.use].target

    @property
    def settings(self) -> dict[str, Any]:
        return {"use": self.use, "options": self.source.model_dump(), "unpacked": self.unpacked}

    @property
    def stamp(self) -> object:
        """An unpacked folder's name is its stamp, so a store's is the same before and after."""
        return self.unpacked or self.source.stamp(self.root)


class DownloadPlan:
    def __init__(self, experiment: Experiment, layout: Layout) -> None:
        self._root = experiment.data_root.expanduser()
        self._local = LocalCopies(self._root)
        self._mirror, self._checksums = experiment.mirror, experiment.checksums
        self._layout = layout
        self._downloads: dict[str, RemoteFile] = {}
        self._unpacking: dict[str, Job] = {}
        self._missing: list[RemoteFile] = []

    @property
    def downloads(self) -> dict[str, dict[str, Any]]:
        """What each download job is told. Not a parameter: a new address must fetch nothing."""
        return {name: self._directions(file) for name, file in self._downloads.items()}

    def unpack(self, unpacked: str) -> Job:
        return self._unpacking[unpacked]

    @property
    def missing(self) -> str:
        """The one message on all files that a person must fetch. Empty if there are none."""
        if not self._missing:
            return ""
        return (
            "These files cannot be downloaded automatically. Get them, or set 'data_root' to where "
            "they lie, or 'mirror' to a server that has them.\n"
        ) + how_to_get(self._missing, str(self._root))

    def refuse_unknown_checksums(self) -> None:
        known = [*FILES, *(file.path for file in self._downloads.values())]
        for path in (path for path in self._checksums if path not in known):
            raise InputError(f"checksums: no file is '{path}'; {nearest(path, known)}")

    def place(self, reader: Reader) -> Placed:
        source = reader.source
        if not isinstance(source, Downloadable) or source.path:
            return Placed(reader.use, source, self._root)
        forms = [(reader.use, source)]
        if part := source.bundled():
            forms.append(("english-bundle", EnglishBundle(part=part, name=source.dataset)))
        for use, form in forms:
            for folder in filter(form.lies_in, self._local.folders(_wanted(form)[0].publication)):
                found = form.model_copy(update={"path": folder.relative_to(self._root)})
                return Placed(use, found, self._root)
        # The bundle's archive pools its validation sets, where an unpacked one may part them.
        for use, form in forms[:1] if part and part.startswith("validation/") else forms:
            if len(self._local.files(files := _wanted(form))) == len(files):
                return self._unpacked(use, form)
        return self._unpacked(reader.use, source)

    def _unpacked(self, use: str, source: Downloadable) -> Placed:
        files = _wanted(source)
        local = self._local.files(files)
        archives, fetched, stamps = [], {}, []
        for file in files:
            if file in local:
                path, stat = str(local[file].relative_to(self._root)), local[file].stat()
                stamps.append((stat.st_size, stat.st_mtime_ns))
            else:
                path = fetched[file] = self._downloaded(file)
            how = {"top": file.publication.top, "into": file.into, "nested": file.nested}
            archives.append({"path": path, **how})
        inputs = {"downloads": list(fetched.values())}
        job = Job("unpack", inputs, {"archives": archives}, stamp=stamps)
        name = f"{files[0].publication.key}-{digest([job.settings, job.code])}"
        self._unpacking[name] = job
        folder = self._layout.unpacked.format(unpacked=name)
        if not self._mirror and not Path(folder).exists():
            self._missing += [f for f, at in fetched.items() if not (f.urls or Path(at).exists())]
        return Placed(use, source, Path(folder), folder)

    def _directions(self, file: RemoteFile) -> dict[str, Any]:
        advice = (
            "Run again to go on from where it stopped. If the publisher has changed the file, set "
            f"'{file.path}' under 'checksums' in the config. Or get it yourself:\n"
        ) + how_to_get([file], str(self._root))
        urls = [f"{self._mirror.rstrip('/')}/{file.path}"] if self._mirror else file.urls
        return {"urls": urls, "checks": file.checks, "advice": advice}

    def _downloaded(self, file: RemoteFile) -> str:
        if file.path in self._checksums:
            file = replace(file, checks=tuple(filter(None, [self._checksums[file.path]])))
        name = f"{file.publication.key}-{digest([file.path, file.checks])}/{Path(file.name).name}"
        self._downloads[name] = file
        return self._layout.download.format(download=name)


def _wanted(source: Downloadable) -> list[RemoteFile]:
    files = []
    for each in source.wanted():
        if isinstance(each, RemoteFile):
            files.append(each)
        elif found := [file for path, file in FILES.items() if fnmatchcase(path, each)]:
            files += found
        else:
            raise InputError(f"{source.dataset} wants the file '{each}'; {nearest(each, FILES)}")
    return files
