import pickle
import stat
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from psev import PsevError, SignatureTransformer, Workspace
from psev.app.demo import write_demo
from tests.clinic import edges_among
from tests.cohorts.diary import PEOPLE, SUGAR, entry_points, matching, write_diary
from tests.oracles import as_vector, dense_psev, transition_matrix, z_scores


def solved(workspace, nodes):
    ids = workspace.run.graph.ids
    if not nodes:
        return pd.Series(0.0, ids)
    restart = as_vector(dict.fromkeys(nodes, 1 / len(nodes)), ids)
    return pd.Series(dense_psev(transition_matrix(len(ids), edges_among(ids)), restart), ids)


def test_the_file_holds_each_patients_own_walk(exact, tmp_path):
    report = exact.signatures(tmp_path / "all.parquet", type=["Gene", "diseases"])
    frame = pd.read_parquet(report.path).set_index("person")
    assert stat.S_IMODE(report.path.stat().st_mode) == 0o600
    assert frame.shape == (300, 1 + 12 + 6)
    for id, row in frame.iterrows():
        assert row["entry_points"] == len(entry_points(PEOPLE[id]))
        assert np.abs(row.iloc[1:] - solved(exact, entry_points(PEOPLE[id]))[frame.columns[1:]]).max() < 2e-5


def test_no_later_event_reaches_a_signature(exact, tmp_path):
    exact.signatures(tmp_path / "before.parquet", index="ICD10CM:I50.9", gap=2)
    frame = pd.read_parquet(tmp_path / "before.parquet").set_index("person")
    dates = {id: [e[1] for e in matching(person, {"has": ["ICD10CM:I50.9"]}) if e[1]] for id, person in PEOPLE.items()}
    assert frame["index_date"].to_dict() == {id: min(each) for id, each in dates.items() if each}
    for id, row in frame.iterrows():
        expected = solved(exact, entry_points(PEOPLE[id], row["index_date"] - timedelta(2)))
        assert np.abs(row.iloc[2:] - expected[frame.columns[2:]]).max() < 2e-5


def test_another_file_is_never_written_over(exact, tmp_path):
    (tmp_path / "mine.parquet").write_text("mine")
    with pytest.raises(PsevError, match="no file of signatures"):
        exact.signatures(tmp_path / "mine.parquet")
    assert (tmp_path / "mine.parquet").read_text() == "mine"


@pytest.mark.parametrize("index", [None, date(2020, 1, 9)])
def test_posted_events_give_the_same(exact, index):
    for person in list(PEOPLE.values())[:60]:
        if nodes := entry_points(person, index and index - timedelta(1)):
            events = [
                {"code": code, "time": when and str(when)} | ({"value": value, "low": 70, "high": 110} if value else {})
                for code, when, value in person["events"]
            ]
            result = exact.signature(events, index=index, gap=int(bool(index)))
            assert set(result.entry_points) == nodes
            assert result.values == pytest.approx(solved(exact, nodes).tolist(), abs=2e-5)


def test_posted_results_are_judged_as_the_load_judged_them(tmp_path):
    write_demo("example", tmp_path)
    workspace = Workspace(tmp_path)
    workspace.build()
    stored = pd.read_parquet(workspace.signatures(tmp_path / "all.parquet").path).set_index("person")
    events = pd.read_csv(tmp_path / "events.csv", dtype=str, keep_default_na=False)
    compared = 0
    for id, own in events[events["person"].isin(stored.index[stored["entry_points"] > 0][:100])].groupby("person"):
        rows = own[["system", "code", "value", "unit", "low", "high", "flag"]].to_dict("records")
        result = workspace.signature([{key: cell for key, cell in row.items() if cell} for row in rows], type="Gene")
        assert result.values == pytest.approx(stored.loc[id].iloc[1:].tolist(), abs=1e-6)
        compared += "normal" in result.left_out
    assert compared > 10


def test_the_transformer_learns_its_z_scores_from_the_training_set_alone(exact):
    training, later = list(PEOPLE)[:100], list(PEOPLE)[100:120]
    fitted = SignatureTransformer(exact.path).fit(training)
    genes = fitted.get_feature_names_out()
    seen, unseen = (
        np.array([solved(exact, entry_points(PEOPLE[id]))[genes] for id in ids]) for ids in (training, later)
    )
    assert fitted.transform(training) == pytest.approx(z_scores(seen), abs=5e-3)
    spread = seen.std(axis=0)
    expected = (unseen - seen.mean(axis=0)) / np.where(spread > 0, spread, 1)
    assert pickle.loads(pickle.dumps(fitted)).transform(later) == pytest.approx(expected, abs=5e-3)


def test_an_outcome_leaks_into_a_pipeline_only_without_an_index_date(tmp_path):
    late = date(2021, 1, 1)
    people = {
        id: person | {"events": [e for e in person["events"] if "B00" not in e[0]]} for id, person in PEOPLE.items()
    }
    for number, person in enumerate(people.values()):
        person["events"].append(("ICD10CM:B00" if number % 2 else "ICD10CM:Z99", late, None))
    workspace = Workspace(write_diary(tmp_path, 11, people))
    workspace.build()
    pipeline, outcome = make_pipeline(SignatureTransformer(workspace), LogisticRegression()), np.arange(300) % 2
    frame = pd.DataFrame({"id": list(people), "date": late})
    assert cross_val_score(pipeline, frame[["id"]], outcome, cv=3, scoring="roc_auc").mean() > 0.95
    assert cross_val_score(pipeline, frame, outcome, cv=3, scoring="roc_auc").mean() < 0.62
    with pytest.raises(PsevError, match=r"Row 1 .* no records"):
        SignatureTransformer(workspace).fit(["SECRET-0001", "nobody"])


def test_an_index_date_is_its_local_day_and_cannot_be_dropped(exact):
    frame = pd.DataFrame({"id": list(PEOPLE), "date": "2020-01-06"})
    fitted = SignatureTransformer(exact).fit(frame)
    evening = frame.assign(date=pd.Timestamp("2020-01-06 21:00", tz="America/New_York"))
    assert np.array_equal(fitted.transform(evening), fitted.transform(frame))
    for wrong in (frame[["id"]], frame.assign(date=2018)):
        with pytest.raises(PsevError, match="index date"):
            fitted.transform(wrong)


def test_events_in_a_data_frame(exact):
    events = pd.DataFrame({"code": ["B00", SUGAR], "value": [None, ">400"], "high": [None, 110]})
    assert exact.signature(events).entry_points == ["DOID:2", "DOID:6"]
