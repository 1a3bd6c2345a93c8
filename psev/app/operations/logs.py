"""Logs for machines: one JSON object a line, on standard error."""

import json
import logging
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from psev.core.progress import Advance, Progress, ignore

_logger = logging.getLogger("psev")
_logger.addHandler(logging.NullHandler())


def log(event: str, level: int = logging.INFO, *, fault: BaseException | None = None, **fields: object) -> None:
    _logger.log(level, event, exc_info=fault, extra={"fields": fields})


def log_as_json() -> None:
    """Ours, and other packages' warnings."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    _logger.setLevel(logging.INFO)


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
        }
        if record.name == _logger.name:
            line |= {"event": record.msg, **getattr(record, "fields", {})}
        else:
            line |= {"event": record.name, "detail": record.getMessage().strip()}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own text can quote a request or a record, so only its kind and place are told.
            frames = traceback.extract_tb(error.__traceback__)
            line |= {"exception": type(error).__name__, "stack": [f"{at.filename}:{at.lineno}" for at in frames]}
        return json.dumps(line, default=str)


class LoggedProgress(Progress):
    @contextmanager
    def show(self, name: str, total: int | None) -> Iterator[Advance]:
        log("stage_started", stage=name)
        started = time.perf_counter()
        yield ignore
        log("stage_ended", stage=name, seconds=round(time.perf_counter() - started, 3))
