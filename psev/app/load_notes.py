"""What a load says about its inputs, with small counts hidden."""

from collections import Counter
from collections.abc import Iterator

from psev.app.inputs import Inputs
from psev.app.models.coverage.stored import Share
from psev.core.codebook import NORMAL, OWN_ROUTE, UNJUDGED, CodeBook
from psev.core.privacy import about_count, shown_count
from psev.loaders.ehr import Extract
from psev.loaders.mapping import mapped_events
from psev.loaders.tables import LeftOut


def load_notes(inputs: Inputs) -> list[str]:
    least, codebook = inputs.codes.min_patients, inputs.codes.whole
    patients, typical = inputs.reader.one("SELECT count(DISTINCT person), count_if(typical_range)::BIGINT FROM events")
    notes = [*inputs.notes, f"Loaded the records of {shown_count(patients, least)} patients."]
    notes += [note for extract in inputs.extracts for note in _mapping_notes(extract, codebook, least)]
    notes += _own_file_notes(inputs, [path.name for path in inputs.settings.mapping.files])
    if typical:
        notes.append(
            f"Typical ranges judged {about_count(typical, least)} results that came with none. "
            "To use your laboratory's, export them with the results."
        )
    notes += [_left_out_note(each, least if inputs.is_of_people(each) else 1) for each in inputs.left_out]
    return notes + inputs.advice


def _mapping_notes(extract: Extract, codebook: CodeBook, least: int) -> Iterator[str]:
    def having(outcome: str) -> int:
        return sum(tally.events for tally in extract.tallies if tally.outcome == outcome)

    mapped, countable = mapped_events(extract, codebook), extract.events - having(NORMAL) - having(UNJUDGED)
    yield (
        f"{extract.path.name}: of {about_count(countable, least)} diagnoses, drugs and abnormal results, "
        f"{Share.of(mapped, countable, least).text} reach a node."
    )
    yield from (f"{extract.path.name}: {note}" for note in extract.notes)
    if unjudged := having(UNJUDGED):
        yield (
            f"{extract.path.name}: {about_count(unjudged, least)} measurements have no flag, and no number "
            "with a range, so they reach no node. Mapping a local test to its LOINC code gives it "
            "that test's typical range, if there is one; `psev codes --measurements` lists the common tests."
        )


def _own_file_notes(inputs: Inputs, names: list[str]) -> Iterator[str]:
    """Shows that a correction took hold."""
    rows = Counter(dict.fromkeys(names, 0))
    for (code, outcome), count in inputs.codes.events.items():
        routes = {link.route.partition(">")[0] for link in inputs.codes.whole.links_for(code, outcome)}
        rows.update({name: count for name in names if f"{OWN_ROUTE}{name}" in routes})
    for name, count in rows.items():
        yield f"{name}: its links map {about_count(count, inputs.codes.min_patients) if count else 'none'} of the rows."


def _left_out_note(left_out: LeftOut, least: int) -> str:
    where = f" The first is in row {left_out.first_row}." if left_out.first_row else ""
    return f"{left_out.path.name}: left out {shown_count(left_out.count, least)} {left_out.what}.{where}"
