"""Names for the common LOINC tests, which no open vocabulary here gives. They come from our model-written tables."""

from collections.abc import Container

from psev.core.codebook import CodeBook, CodeBooks
from psev.core.codes import BMI, LOINC
from psev.loaders.ehr.nhanes_variables import MEASUREMENTS
from psev.loaders.ehr.ranges import TESTS

_NAMES = {
    **{f"{LOINC}:{test}": name for test, name, _ in MEASUREMENTS.values()},
    **{f"{LOINC}:{test}": name for name, tests in TESTS.items() for test in tests.split()},
    f"{LOINC}:1558-6": "Fasting glucose",
    BMI: "Body mass index (BMI)",
}


def with_test_names(books: CodeBooks, recorded: Container[str]) -> CodeBooks:
    """For the recorded tests that nothing else names. Which those are is private."""
    public, private = books
    names = {code: name for code, name in _NAMES.items() if code in recorded and code not in public.descriptions}
    return CodeBooks(public, CodeBook(descriptions=names) | private)
