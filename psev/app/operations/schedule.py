"""Recomputes at the times that a line of cron names."""

import re
import time
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NoReturn

from apscheduler.triggers.cron import CronTrigger

from psev.app.operations.jobs import spawn
from psev.app.operations.logs import log
from psev.core.errors import InputError

_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat", "sun")
_SHORT_FORMS = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}


class Schedule:
    """In the machine's time zone. APScheduler counts weekdays from Monday and wants both kinds of day to match;
    cron does neither, and this follows cron.
    """

    def __init__(self, line: str) -> None:
        try:
            minute, hour, day, month, weekday = _SHORT_FORMS.get(line, line).split()
            names = _weekday_names(weekday)
            is_either = not (day.startswith("*") or weekday.startswith("*"))
            self._triggers = [
                CronTrigger(minute=minute, hour=hour, day=days, month=month, day_of_week=weekdays)
                for days, weekdays in ([(day, "*"), ("*", names)] if is_either else [(day, names)])
            ]
            self.after(datetime.now(UTC))
        except (ValueError, OverflowError):
            remedy = "Give minute, hour, day, month and weekday, in quotes: '30 2 * * *' is 02:30 each night."
            raise InputError(f"'{line}' is no schedule, or one that never comes.", remedy) from None

    def after(self, moment: datetime) -> datetime:
        times = (trigger.get_next_fire_time(None, moment + timedelta(seconds=1)) for trigger in self._triggers)
        next_time: datetime = min(filter(None, times))
        return next_time


def _weekday_names(field: str) -> str:
    days: list[str] = []
    for part in re.sub("[a-z]+", lambda name: str(_DAYS.index(name[0])), field.lower()).split(","):
        span, _, step = part.replace("*", "0-6").partition("/")
        first, _, last = span.partition("-")
        start, end = int(first), int(last or first)
        if not (numbers := range(start, (end or 7 if start else end) + 1, int(step or 1))) or end > 7:
            raise ValueError
        days += (_DAYS[number] for number in numbers)
    return ",".join(days)


def keep_recomputing(workspace: Path, schedule: Schedule, options: Sequence[str]) -> NoReturn:
    """Starts with one, which makes up for any that was missed. One that fails does not end the schedule."""
    try:
        while True:
            _recompute_and_wait(workspace, schedule, options)
    finally:
        log("stopped")


def _recompute_and_wait(workspace: Path, schedule: Schedule, options: Sequence[str]) -> None:
    with spawn(workspace, options) as child:
        try:
            code = child.wait()
        finally:
            child.terminate()
    due = schedule.after(datetime.now(UTC))
    log("waiting", until=due.isoformat(), last_exit_code=code)
    # In short sleeps, since the clock may be set or the machine suspended.
    while (seconds := due.timestamp() - time.time()) > 0:
        time.sleep(min(seconds, 30))
