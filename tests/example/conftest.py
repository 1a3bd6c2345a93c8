import pandas as pd
import pytest

from psev.app.example import write_example
from psev.app.example.clinic import NO_NODE
from psev.app.example.graph import example_graph


@pytest.fixture(scope="session")
def example_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "not" / "yet" / "made"
    write_example(folder)
    return folder


@pytest.fixture(scope="session")
def example_events(example_folder):
    return pd.read_csv(example_folder / "events.csv", dtype={"code": str}, parse_dates=["time"])


@pytest.fixture(scope="session")
def example_links(example_folder):
    rows = pd.read_csv(example_folder / "codes.sssom.tsv", sep="\t", skiprows=1)
    return rows[rows.object_id != NO_NODE]


@pytest.fixture(scope="session")
def graph():
    return example_graph()
