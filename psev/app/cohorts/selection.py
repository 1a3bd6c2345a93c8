"""Which people meet a cohort's criteria."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from psev.app.cohorts.naming import Named, Namer, first_few
from psev.app.cohorts.per_person import at_end, first_days, having, picked
from psev.app.storage.records import SEXES, Events
from psev.app.storage.run import Run
from psev.core.arrays import Bools, Floats
from psev.core.codebook import ABNORMAL, HIGH, LOW, UNJUDGED
from psev.core.cohorts import All, AnyOf, Attribute, Bounds, Criterion, Dated, Has, Measure, Not, People, Table, Value
from psev.core.errors import QueryError
from psev.core.privacy import shown_count
from psev.core.results import plain_unit

EPOCH = date(1970, 1, 1)
_ADD_IT = "Add the extract's table of people, or name the column under [[ehr]], and load again."


@dataclass(frozen=True, eq=False)
class Selection:
    text: str
    """The criterion in words, with names as they were understood. It holds no person's id."""
    members: Bools  # (people,)
    first_day: Floats | None = None
    """(people,) The date of a member's earliest record that the criteria name, or NaN. None if they name none."""
    parts: tuple["Selection", ...] = ()
    """Those that `all` joined, for the attrition."""


class Selector:
    """Selects the cohorts of one query."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._records = run.records
        self._count = run.records.people
        self._namer = Namer(run)
        self._notes: dict[str, None] = {}
        self.defining: set[int] = set()
        """The kinds of event that any criterion named."""

    @property
    def notes(self) -> list[str]:
        return [*self._namer.notes, *self._notes]

    def note(self, text: str) -> None:
        self._notes[text] = None

    def require_enough(self, members: Bools, what: str) -> None:
        """The same words for no patients and for a few, so without the notes, which hold counts."""
        if np.count_nonzero(members) < self._run.min_patients:
            self._namer.refuse_rare_names()
            cause = f"{what} has fewer than {self._run.min_patients} patients, or none."
            raise QueryError(" ".join([cause, *self._namer.hints]), "Widen the criteria.")

    def select(self, criterion: Criterion) -> Selection:
        match criterion:
            case All() | AnyOf():
                return self._joined(criterion)
            case Not():
                inner = self.select(criterion.part)
                return Selection(f"not ({inner.text})", ~inner.members)
            case Has():
                return self._has(criterion)
            case Value():
                return self._value(criterion)
            case Attribute(sex=None):
                values = self.attribute(criterion.attribute)
                return Selection(f"{criterion.attribute}{_bounds_text(criterion)}", _within(values, criterion))
            case Attribute():
                if not self._records.sex.any():
                    raise QueryError("The records give nobody's sex.", _ADD_IT)
                return Selection(f"sex is {criterion.sex}", self._records.sex == SEXES.index(str(criterion.sex)))
            case People():
                return self._people(criterion.people, criterion.dates, "in a list of people")
            case Table():
                from psev.loaders.cohort_tables import read_cohort_table  # DuckDB is slow to import.

                ids, dates, notes = read_cohort_table(criterion.table, criterion.id)
                self._notes.update(dict.fromkeys(notes))
                return self._people(ids, dates, f"in {criterion.table.name}")

    def attribute(self, name: str) -> Floats:
        if name == "record_size":
            return self._records.record_size.astype(float)
        if np.isnan(self._records.age).all():
            raise QueryError("The records give nobody's age.", _ADD_IT)
        # Somebody of 64.7 is 64, and meets `max: 64`.
        years: Floats = np.floor(self._records.age)
        return years

    def values(self, measure: Measure) -> tuple[str, Floats]:
        """What was measured, and each person's one value, or NaN."""
        text, events = self._results(measure, None, numbers=True)
        if measure.pick == "any":
            raise QueryError("A variable has one value for each person.", "Give another `pick` than `any`.")
        return text, picked(at_end(events, measure.pick, self._count), measure.pick, self._count)

    def _joined(self, criterion: All | AnyOf) -> Selection:
        is_all, parts, first_day = isinstance(criterion, All), [], None
        has_event = is_all and any(isinstance(each, Has | People | Table) for each in criterion.parts)
        members = np.full(self._count, is_all)
        for each in criterion.parts:
            # Results are many, and only those of the people who remain can change `all`.
            part = self._value(each, members) if is_all and isinstance(each, Value) else self.select(each)
            (np.logical_and if is_all else np.logical_or)(members, part.members, out=members)
            # A result that only narrows a cohort down does not date it.
            if part.first_day is not None and not (isinstance(each, Value) and has_event):
                first_day = part.first_day if first_day is None else np.fmin(first_day, part.first_day)
            parts.append(Selection(part.text, part.members))
        text = (" and " if is_all else " or ").join(
            f"({part.text})" if isinstance(each, All | AnyOf) else part.text
            for part, each in zip(parts, criterion.parts, strict=True)
        )
        first_day = None if first_day is None else np.where(members, first_day, np.nan)
        return Selection(text, members, first_day, tuple(parts) if is_all else ())

    def _has(self, criterion: Has) -> Selection:
        named = [self._namer.kinds(text, descendants=criterion.descendants) for text in criterion.has]
        text, events = self._events(named, criterion)
        if criterion.min_dates == 1:
            members = self._having(events)
        else:
            self._require_dates("min_dates")
            dated = events.where(~np.isnan(events.day))
            person, _ = np.unique([dated.person, np.floor(dated.day).astype(np.int64)], axis=1)
            members = np.bincount(person, minlength=self._count) >= criterion.min_dates
            text += f" on {criterion.min_dates} or more days"
        first_day = first_days(events.where(members[events.person]), self._count)
        return Selection(f"has {text}" + " or a descendant" * criterion.descendants, members, first_day)

    def _value(self, criterion: Value, among: Bools | None = None) -> Selection:
        has_bounds = criterion.min is not None or criterion.max is not None
        text, events = self._results(criterion, among, numbers=has_bounds)
        events = at_end(events, criterion.pick, self._count)
        if has_bounds and criterion.pick == "any":
            events = events.where(_within(events.value, criterion))
        elif has_bounds:
            events = events.where(_within(picked(events, criterion.pick, self._count), criterion)[events.person])
        if criterion.outcome:
            self._mind_unjudged(text, events)
            wanted = (HIGH, LOW, ABNORMAL) if criterion.outcome == ABNORMAL else (criterion.outcome,)
            events = self._with_outcome(events, *wanted)
        text += _bounds_text(criterion) + f" in {criterion.unit}" * bool(criterion.unit)
        text += f" is {criterion.outcome}" * bool(criterion.outcome)
        return Selection(f"{criterion.pick} {text}", self._having(events), first_days(events, self._count))

    def _with_outcome(self, events: Events, *outcomes: str) -> Events:
        kinds = [kind for kind in np.unique(events.kind).tolist() if self._records.kinds[kind].outcome in outcomes]
        return events.where(np.isin(events.kind, kinds))

    def _mind_unjudged(self, text: str, events: Events) -> None:
        if np.count_nonzero(self._having(self._with_outcome(events, UNJUDGED))) >= self._run.min_patients:
            hint = f"Results of {text} with no range or flag meet no `is`; `min` and `max` would take them."
            self._namer.hints[hint] = None

    def _results(self, measure: Measure, among: Bools | None, *, numbers: bool) -> tuple[str, Events]:
        named = [self._namer.measurement(text) for text in measure.value]
        units = {self._records.kinds[kind].unit for each in named for kind in each.kinds}
        # Everybody's results decide on a unit.
        text, events = self._events(named, measure, among if len(units) == 1 and measure.unit is None else None)
        if numbers and (is_text := np.isnan(events.value)).any():
            self._note_patients(f"results of {text} that are no numbers, which are passed over", events.where(is_text))
            events = events.where(~is_text)
        return text, self._in_one_unit(text, events, measure.unit) if numbers or measure.unit else events

    def _in_one_unit(self, text: str, events: Events, asked: str | None) -> Events:
        """A missing unit is one more unit, since it may stand for any."""
        kinds = np.flatnonzero(np.bincount(events.kind))
        units = np.array([plain_unit(self._records.kinds[kind].unit) for kind in kinds.tolist()], str)
        if asked is None and len(set(units)) <= 1:
            return events
        in_unit = {unit: np.isin(events.kind, kinds[units == unit]) for unit in sorted(set(units.tolist()))}
        people = {unit: np.count_nonzero(self._having(events.where(rows))) for unit, rows in in_unit.items()}
        common = [unit for unit in people if people[unit] >= self._run.min_patients]
        chosen = max(people, key=lambda unit: people[unit]) if asked is None else plain_unit(asked)
        if chosen not in in_unit or (asked is None and len(common) > 1):
            listed = " and ".join(f'"{unit}"' for unit in common) or "no common unit"
            remedy = 'Give the `unit` that you mean, or "" for none. Units are never pooled or converted.'
            raise QueryError(f"{text} is recorded in {listed}.", remedy)
        self._note_patients(
            f"results of {text} in another unit or none, which are left out", events.where(~in_unit[chosen])
        )
        return events.where(in_unit[chosen])

    def _events(self, named: list[Named], dated: Dated, among: Bools | None = None) -> tuple[str, Events]:
        kinds = sorted({kind for _, kinds in named for kind in kinds})
        self.defining.update(kinds)
        text = first_few([name for name, _ in named], " or ", "or")
        events = self._records.events(kinds, among)
        if not (dated.since or dated.until or dated.window):
            return text, events
        self._require_dates("a time window")
        day = np.floor(events.day)
        kept = _between(day, *(day_of(end) if end else None for end in (dated.since, dated.until)))
        text += f" since {dated.since}" * bool(dated.since) + f" until {dated.until}" * bool(dated.until)
        if window := dated.window:
            name, index = self.index_days(window.index)
            kept &= _between(day - index[events.person], window.start, window.end)
            ends = (
                f" {word} day {end}" for word, end in (("from", window.start), ("to", window.end)) if end is not None
            )
            text += f"{''.join(ends)} of {name}"
        self._note_patients(f"undated records of {text}, which are in no window", events.where(np.isnan(day)))
        return text, events.where(kept)

    def index_days(self, index: date | Criterion) -> tuple[str, Floats]:
        """Each person's index date as a whole day, or NaN."""
        if isinstance(index, date):
            return str(index), np.full(self._count, day_of(index))
        selection = self.select(index)
        if selection.first_day is None:
            raise QueryError(
                f"'{selection.text}' gives no index date.", "Use `has`, `value`, or people with their `dates`."
            )
        return f"the first record of ({selection.text})", np.floor(selection.first_day)

    def _people(self, ids: list[str], dates: list[date] | list[date | None] | None, text: str) -> Selection:
        position = self._records.position
        people = np.array([position.get(id.strip(), -1) for id in ids], np.int64)
        if unknown := len({id for id, person in zip(ids, people.tolist(), strict=True) if person < 0}):
            self.note(f"Listed people who have no records: {shown_count(unknown, self._run.min_patients)}.")
        if len(ids) >= self._run.min_patients > len(ids) - unknown:
            self._namer.hints["Check that the listed ids are written as in the records."] = None
        days = np.array([day_of(each) if each else np.nan for each in dates or [None] * len(ids)])
        events = Events(people, people, days, days).where(people >= 0)
        return Selection(text, self._having(events), first_days(events, self._count) if dates else None)

    def _having(self, events: Events) -> Bools:
        return having(events, self._count)

    def _note_patients(self, what: str, events: Events) -> None:
        if count := int(np.count_nonzero(self._having(events))):
            self.note(f"Patients with {what}: {shown_count(count, self._run.min_patients)}.")

    def _require_dates(self, what: str) -> None:
        if not self._records.has_dates:
            raise QueryError(f"The records have no dates, which {what} needs.", "Leave it out.")


def day_of(when: date) -> float:
    return float(when.toordinal() - EPOCH.toordinal())


def _between(values: Floats, low: float | None, high: float | None) -> Bools:
    return (values >= (-np.inf if low is None else low)) & (values <= (np.inf if high is None else high))


def _within(values: Floats, bounds: Bounds) -> Bools:
    return _between(values, bounds.min, bounds.max)


def _bounds_text(bounds: Bounds) -> str:
    ends = [f"{sign} {end:g}" for sign, end in (("≥", bounds.min), ("≤", bounds.max)) if end is not None]
    return f" {' and '.join(ends)}" if ends else ""
