"""Filling the sources folder."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from psev.core.errors import InputError
from psev.core.identifiers import did_you_mean
from psev.core.progress import Progress
from psev.core.settings import SETTINGS_FILE, Environment, read_settings
from psev.loaders.downloads.registry import Download, read_registry
from psev.loaders.ehr.ranges import RANGES_FILE
from psev.loaders.graph.hetionet import HETIONET_FILES
from psev.loaders.gwas import CATALOG_2015, CURRENT_CATALOG, GWAS_VOCABULARY_FILES
from psev.loaders.mapping import VOCABULARY_FILES

NHDS_FILE = "ehr/nhds-2010/nhds2010.csv.gz"
NHANES_FOLDER = "ehr/nhanes"
_LOINC2HPO_LICENCE = "vocab/labs/loinc2hpo-License.md"
_MOST_LISTED = 5

# The files of each dataset. A folder stands for every registered file in it.
DATASETS: dict[str, Sequence[str]] = {
    "hetionet": HETIONET_FILES,
    "vocabularies": (*VOCABULARY_FILES, RANGES_FILE, _LOINC2HPO_LICENCE),
    "gwas": (*GWAS_VOCABULARY_FILES, CURRENT_CATALOG),
    "gwas-2015": (*GWAS_VOCABULARY_FILES, CATALOG_2015),
    "nhds": (NHDS_FILE,),
    "nhanes": (NHANES_FOLDER,),
}


@dataclass(frozen=True)
class FetchReport:
    folder: Path
    fetched: list[str]
    present: list[str]

    def __str__(self) -> str:
        return f"{self.folder}: {len(self.fetched)} fetched, {len(self.present)} already there."


def fetch(
    *datasets: str,
    sources: Path | str | None = None,
    mirror: str | None = None,
    progress: Progress | None = None,
    announce: Callable[[str], object] = lambda licence: None,
) -> FetchReport:
    """Download what the sources folder lacks of these datasets, or of all. Files that are there are left alone.

    `sources` and `mirror` default to PSEV_SOURCES and PSEV_MIRROR. `announce` is told each source's licence first.
    """
    from psev.loaders.downloads.downloader import Downloader, DownloadError

    folder = Path(sources or Environment().sources).expanduser().resolve()
    wanted = downloads_of(datasets)
    downloader = Downloader(folder, _checked(mirror or Environment().mirror))
    failures: dict[Download, str] = {}
    try:
        missing = lacking(wanted, folder)
        for (source, licence), downloads in groupby(wanted, lambda each: (each.source, each.licence)):
            announce(f"{source}. Licence: {licence}.")
            if not (queue := [each for each in downloads if each in missing]):
                continue
            with (progress or Progress()).stage(f"Fetching {source}", len(queue)) as advance:
                for download in queue:
                    try:
                        downloader.save(download)
                    except DownloadError as error:
                        failures[download] = str(error)
                    advance(1)
    except OSError as error:
        remedy = "Choose a folder that you can write to, with --sources or PSEV_SOURCES."
        raise InputError.at(folder, f"{error.strerror}.", remedy) from None
    if failures:
        raise _not_fetched(failures, folder, datasets)
    present = [each.name for each in wanted if each not in missing]
    return FetchReport(folder, [each.name for each in missing], present)


def sources_of(workspace: Path | None) -> Path:
    """A workspace's sources folder. With none named, and none here, it is the machine's."""
    if workspace is None and not Path(SETTINGS_FILE).exists():
        return Environment().sources
    return read_settings(workspace or Path()).sources_folder


def downloads_of(datasets: Sequence[str]) -> list[Download]:
    for dataset in datasets:
        if dataset.lower() not in DATASETS:
            remedy = f"{did_you_mean(dataset, DATASETS)}The datasets are: {', '.join(DATASETS)}."
            raise InputError(f"There is no dataset '{dataset}'.", remedy)
    names = {name for dataset in datasets or DATASETS for name in DATASETS[dataset.lower()]}
    return [each for name, each in read_registry().items() if name in names or name.rpartition("/")[0] in names]


def lacking(downloads: Iterable[Download], folder: Path) -> list[Download]:
    return [each for each in downloads if not (folder / each.name).is_file()]


def _checked(mirror: str | None) -> str | None:
    if mirror and not re.fullmatch(r"https?://([^\s/@\[\]]+@)?([\w.-]+|\[[\da-fA-F:]+\])(:\d{1,5})?(/\S*)?", mirror):
        raise InputError("The mirror is not a web address.", "Start --mirror or PSEV_MIRROR with https:// or http://.")
    return mirror


def _not_fetched(failures: Mapping[Download, str], folder: Path, datasets: Sequence[str]) -> InputError:
    lines = [f"  {each.name}, from {each.url}: {reason}" for each, reason in failures.items()]
    more = [f"  and {len(lines) - _MOST_LISTED} more"] if len(lines) > _MOST_LISTED else []
    command = " ".join(["psev fetch", *datasets, "--sources psev-sources"])
    return InputError(
        "\n".join(["These files could not be fetched:", *lines[:_MOST_LISTED], *more, ""]),
        f"On a machine with internet, run `{command}` and copy what is in psev-sources into {folder}. "
        "Or set PSEV_SOURCES to a folder that has them, or PSEV_MIRROR to a mirror, or try again later.",
    )
