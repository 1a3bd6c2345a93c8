"""The columns of events, as snapshots store them."""

EVENTS = """
CREATE TABLE no_events (
    person VARCHAR NOT NULL,
    visit VARCHAR,                  -- tells apart the visits of one person
    position BIGINT,                -- orders the events of a visit, with gaps; null where the source has no order
    time TIMESTAMP,                 -- in UTC if the source gives a zone, else as written
    code VARCHAR NOT NULL,          -- a CURIE
    concept BIGINT,                 -- OMOP's standard concept
    value DOUBLE,
    comparator VARCHAR,             -- <, ≤, > or ≥, if `value` is only a limit of the result
    unit VARCHAR,
    low DOUBLE,
    high DOUBLE,
    typical_range BOOLEAN NOT NULL, -- whether `low` and `high` are typical ones and not the record's own
    outcome VARCHAR NOT NULL,       -- empty unless the event is a measurement
    age DOUBLE,                     -- in years
    sex VARCHAR                     -- female, male, or the source's word in lower case
)
"""
