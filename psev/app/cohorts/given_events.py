"""From an event that a caller gives to its entry points."""

from datetime import UTC

from psev.app.cohorts.naming import whole_codebook
from psev.app.storage.run import Run
from psev.core.codebook import ADULT_AGE, FLAGS, NORMAL, UNJUDGED
from psev.core.codes import DRUG_SYSTEMS, ICD_SYSTEMS, LOINC, code_curie, parse_code, system_name, system_of
from psev.core.errors import AmbiguousError
from psev.core.histories import Event, History
from psev.core.results import Result, outcome_of, plain_unit, read_lone_result

USED = "used"


def fate_of(run: Run, history: History, event: Event, number: int) -> tuple[str, list[int]]:
    """Whether the event is used, or why not; and its entry points."""
    if history.index:
        if event.time is None:
            return "without a date", []
        time = event.time.astimezone(UTC) if event.time.tzinfo else event.time
        if (history.index - time.date()).days <= history.gap:
            return "too late", []
    code = _code_of(run, event, number)
    outcome = _outcome(run, history, event, code)
    if outcome in (NORMAL, UNJUDGED):
        return "normal" if outcome == NORMAL else "without a range or flag", []
    nodes = (run.graph.position.get(id, -1) for id in whole_codebook(run).nodes_of(code, outcome))
    entry_points = [node for node in nodes if node in run.psevs.row_of]
    return USED if entry_points else "unmapped or rare", entry_points


def _code_of(run: Run, event: Event, number: int) -> str:
    if code := code_curie(system_name(event.system), event.code) if event.system else parse_code(event.code):
        return code
    spellings = [code_curie(system, event.code) for system in run.records.systems]
    linked = [code for code in spellings if whole_codebook(run).links_of(code)]
    if len(linked) > 1:
        raise AmbiguousError(f"The code of event {number} is in several systems.", "Give its `system`.")
    return (linked or spellings)[0]


def _outcome(run: Run, history: History, event: Event, code: str) -> str:
    """As the load judges a result: by its flag, else by its own range, else by a typical one."""
    has_result = any(each is not None for each in (event.value, event.low, event.high, event.flag))
    is_test = system_of(code) == LOINC or code in run.codebook.local_tests
    if system_of(code) in ICD_SYSTEMS + DRUG_SYSTEMS or not (has_result or is_test):
        return ""
    flag = next((flag for flag, names in FLAGS.items() if (event.flag or "").strip().lower() in names), None)
    low, high = event.low, event.high
    if low is None and high is None and (history.age or 0) >= ADULT_AGE:
        low, high = run.records.typical_range(code, plain_unit(event.unit or ""), history.sex)
    result = read_lone_result(event.value) if isinstance(event.value, str) else Result(event.value)
    return outcome_of(result, low, high, flag)
