"""One checked download at a time. A file appears whole or not at all."""

import gzip
import logging
import time
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

import pooch
import requests

from psev.loaders.downloads.conversions import CONVERSIONS
from psev.loaders.downloads.registry import Download

RETRY_WAITS = (0.5, 2.0)  # seconds
_TIMEOUTS = (3.05, 60)  # seconds to connect, and between bytes
_BUSY = (408, 429)


class DownloadError(Exception):
    """Why a file did not arrive. The words hold no address, since a mirror's or a proxy's may have a password."""

    def __init__(self, reason: str, *, may_pass: bool = True) -> None:
        super().__init__(reason)
        self.may_pass = may_pass


class Downloader:
    def __init__(self, folder: Path, mirror: str | None) -> None:
        """A mirror serves `https://HOST/PATH` as `MIRROR/HOST/PATH`."""
        self._folder = folder
        self._mirror = mirror
        self._answered: set[str] = set()
        self._unreachable: dict[str, DownloadError] = {}
        pooch.get_logger().setLevel(logging.WARNING)

    def save(self, download: Download) -> None:
        for wait in RETRY_WAITS:
            try:
                return self._attempt(download)
            except DownloadError as error:
                if not error.may_pass:
                    raise
                time.sleep(wait)
        return self._attempt(download)

    def _attempt(self, download: Download) -> None:
        place = self._folder / download.name
        self._folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".fetch-", dir=self._folder) as scratch:
            original, converted = Path(scratch, f"original{Path(download.url).suffix}"), Path(scratch, place.name)
            self._retrieve(download, original)
            try:
                CONVERSIONS[download.conversion](original, converted)
            except (zipfile.BadZipFile, zlib.error):
                raise DownloadError("what arrived is not a zip file of one table") from None
            if download.mark:
                with gzip.open(converted) as file:
                    if download.mark.encode() not in file.read(1 << 16):
                        raise DownloadError("what arrived is some other file")
            place.parent.mkdir(parents=True, exist_ok=True)
            converted.replace(place)

    def _retrieve(self, download: Download, path: Path) -> None:
        url = f"{self._mirror.rstrip('/')}/{download.url.partition('://')[2]}" if self._mirror else download.url
        host = urlsplit(url).netloc.rpartition("@")[2]
        if host in self._unreachable:
            raise self._unreachable[host]
        client = pooch.HTTPDownloader(timeout=_TIMEOUTS, chunk_size=1 << 16)
        try:
            pooch.retrieve(url, download.sha256, path.name, path.parent, downloader=client)
        except requests.HTTPError as error:
            status = 0 if error.response is None else error.response.status_code
            raise DownloadError(f"{host} answered {status}", may_pass=status >= 500 or status in _BUSY) from None
        except requests.RequestException as error:
            raise self._broken(host, error) from None
        except ValueError:
            raise DownloadError("what arrived does not match its checksum") from None
        self._answered.add(host)

    def _broken(self, host: str, error: requests.RequestException) -> DownloadError:
        # Only a failure to connect carries a `reason`. A host that has never answered is not waited for again.
        if host in self._answered or not (error.args and hasattr(error.args[0], "reason")):
            return DownloadError(f"the connection to {host} broke")
        is_untrusted = isinstance(error, requests.exceptions.SSLError)
        problem = (
            "has a certificate that is not trusted (see REQUESTS_CA_BUNDLE)" if is_untrusted else "is out of reach"
        )
        return self._unreachable.setdefault(host, DownloadError(f"{host} {problem}", may_pass=False))
