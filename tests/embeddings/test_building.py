"""From records to stays, the settings, what is refused, and the experiments."""

import random
from itertools import combinations

import numpy as np
import pytest

from psev import Workspace
from psev.app.evaluation.embeddings import experiments, methods
from psev.app.evaluation.embeddings.quality import HIDDEN, SAME_GROUP
from psev.app.models.embeddings.corpus import reading_corpus
from psev.app.models.embeddings.fitting import FOR_TESTING, FOR_TUNING, split
from psev.app.models.inputs import BuildInputs
from psev.core.errors import InputError, NotFoundError
from psev.core.progress import Progress
from psev.core.settings import read_settings
from psev.loaders.ehr import parts
from psev.loaders.gwas import read_gwas
from tests.clinic import write_table
from tests.embeddings.planted import CODES, GROUPS, write_planted


def inputs_of(workspace, scratch):
    return BuildInputs.of(workspace.run, read_settings(workspace.path), scratch, Progress(), 2)


def built(folder, **options):
    workspace = Workspace(write_planted(folder, **options))
    return workspace, str(workspace.build())


def points(workspace, space="d2d"):
    return np.load(workspace.run.folder / "embeddings" / f"{space}.npy")


@pytest.mark.parametrize(
    ("columns", "pairs"),
    [
        (("visit", "position"), {"DC", "CB", "BA"}),
        (("time",), {"AC", "AD", "CD", "CB", "DB"}),
        ((), {"".join(pair) for pair in combinations("ABCD", 2)}),
    ],
)
def test_order_is_that_of_the_visit_else_of_time_else_none(tmp_path, columns, pairs):
    days = {"A": 1, "C": 2, "D": 2, "B": 3}
    rows = [
        {"person": str(person), "system": "ICD9CM", "code": CODES["ABCD".index(letter)][7:], "visit": "1"}
        | {"position": str("DCBA".index(letter) + later), "time": f"2020-01-{days[letter] + later:02}"}
        for person in range(100)
        for letter, later in (("A", 0), ("B", 0), ("C", 0), ("D", 0), ("A", 9))
    ]
    random.Random(0).shuffle(rows)
    header = ("person", "system", "code", *columns)
    write_table(write_planted(tmp_path) / "events.csv", header, [[row[name] for name in header] for row in rows], ",")
    workspace = Workspace(tmp_path)
    workspace.build()
    with reading_corpus(inputs_of(workspace, tmp_path)) as corpus:
        counts = corpus.counts(window=1).toarray()
    assert counts.tolist() == [[100 * bool({a + b, b + a} & pairs) for b in "ABCD"] for a in "ABCD"]


def test_the_same_seed_gives_the_same_vectors_however_the_work_is_split(planted, sources, tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "BYTES_PER_PART", 60_000)
    again = Workspace(write_planted(tmp_path, sources=sources))
    again.build(threads=1)
    assert len(again.run.snapshot.manifest["parts"]) > 2
    assert np.array_equal(points(again, "dag2d"), points(planted, "dag2d"))
    assert (
        again.similar("asthma", space="d2d", type="all").items
        == planted.similar("asthma", space="d2d", type="all").items
    )


def test_a_snapshot_without_ccsr_uses_the_ccs_group_of_the_translation(sources, tmp_path, monkeypatch):
    def read_as_before(*arguments):
        gwas = read_gwas(*arguments)
        del gwas.tables["ccsr_codes"], gwas.tables["ccsr_genes"]
        return gwas

    monkeypatch.setattr("psev.app.inputs.read_gwas", read_as_before)
    old, _ = built(tmp_path, sources=sources)
    assert "GEN3" in {item.name for item in old.similar("J45.20", space="dag2d", type="Gene", known=True).items}


def test_without_gwas_d2d_is_built_and_dag2d_says_why_not(tmp_path):
    workspace, report = built(tmp_path)
    assert "Built D2D for 15 codes" in report and "Built no DAG2D. There are no GWAS genes" in report
    with pytest.raises(NotFoundError, match="no GWAS Catalog was loaded"):
        workspace.similar("asthma", space="dag2d")
    with pytest.raises(NotFoundError, match="no dag2d space"):
        workspace.export("dag2d-parquet")
    assert not (tmp_path / "dag2d-parquet").exists()
    evaluation = workspace.evaluate(only=["embeddings"])
    assert [each.id for each in evaluation.items] == ["d2d-quality"]
    assert sum("needs 200 held-out stays" in note for note in evaluation.items[0].notes) == 2
    assert ["no GWAS genes" in each.reason for each in evaluation.skipped] == [True] * 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"people": 30, "top": "min_patients = 2"}, "Too few stays"),
        ({"embeddings": "min_count = 9999"}, "minimum count"),
    ],
)
def test_too_little_data_is_named_and_the_other_models_build(tmp_path, options, cause):
    workspace, report = built(tmp_path, **options)
    assert cause in report
    assert workspace.rank("asthma").items
    with pytest.raises(NotFoundError, match=cause):
        workspace.similar("asthma", space="d2d")
    assert cause in workspace.evaluate(only=["embeddings"]).skipped[0].reason


@pytest.mark.parametrize("setting", ["dimensions = 0", "window = 2.5", 'trainer = "glove"', "dimension = 5"])
def test_a_bad_setting_is_named(tmp_path, setting):
    with pytest.raises(InputError, match=setting.split()[0]):
        built(tmp_path, embeddings=setting)


def test_gensim_is_selectable_and_repeatable(tmp_path):
    workspace, _ = built(tmp_path, embeddings='trainer = "gensim"\ndimensions = 10')
    first = points(workspace)
    assert "Training with gensim" in workspace.run.manifest["seconds"]
    assert {item.id for item in workspace.similar(CODES[0], space="d2d", limit=4).items} == set(GROUPS["DOID:9352"][1:])
    workspace.build()
    assert np.array_equal(first, points(workspace))


def test_tuning_finds_the_window_that_the_stays_need(tmp_path):
    # A stay's first and last codes go together, with noise between them.
    rng, rows = random.Random(0), []
    for person in range(3000):
        kind = rng.randrange(100)
        codes = [f"A{kind}", *(f"N{noise}" for noise in rng.sample(range(30), 2)), f"B{kind}"]
        rows += [(str(person), "1", "LOCAL", code) for code in codes + ["IRON", "BOWEL 1"] * (person < 20)]
    write_planted(tmp_path, embeddings="tune = true\nwindow = 1\nsteps = 5")
    write_table(tmp_path / "events.csv", ("person", "visit", "system", "code"), rows, ",")
    workspace = Workspace(tmp_path)
    workspace.build()
    assert workspace.run.manifest["embeddings"]["settings"]["window"] >= 3
    assert workspace.similar("LOCAL:A7", space="d2d").items[0].id == "LOCAL:B7"


def test_no_held_out_person_is_trained_or_tuned_on(planted, tmp_path):
    with reading_corpus(inputs_of(planted, tmp_path)) as corpus:
        (tested, riddles), (tuned, _) = (split(corpus, fold, 0) for fold in (FOR_TESTING, FOR_TUNING))
        assert tested.size + len(riddles.hidden) == corpus.size
        folds = [set(next(each.each_part()).person % 10) for each in (tested, tuned)]
    assert folds == [set(range(1, 10)), set(range(2, 10))]


def test_the_experiments_find_what_was_planted(planted, tmp_path):
    found = {each.id: each for each in experiments(inputs_of(planted, tmp_path))}
    assert list(found) == ["d2d-quality", "d2d-phenotyping", "dag2d-gene-discovery", "dag2d-heart-failure"]
    assert all(np.isfinite(figure.value) for each in found.values() for figure in each.figures)
    sharing = {each.method: each.value for each in found["d2d-phenotyping"].figures[:7]}
    assert sharing["D2D"] == 1 > sharing["chance"]
    assert "GEN1, GEN2" in found["dag2d-heart-failure"].notes[0]


def test_on_held_out_nhds_stays_the_default_beats_the_svd(nhds_demo, tmp_path, monkeypatch):
    # In full gensim would take most of this suite's time. benchmarks/embeddings_quality.py compares with it.
    monkeypatch.setattr(methods, "GENSIM_STAYS", 1000)
    figures = next(experiments(inputs_of(nhds_demo, tmp_path))).figures
    value = {(each.condition, each.measure, each.method): each.value for each in figures}
    for measure, floor in ((SAME_GROUP, 0.275), (HIDDEN, 0.54)):
        assert value["with borrowing", measure, "D2D"] > floor
        for condition in ("with borrowing", "without borrowing"):
            assert value[condition, measure, "D2D"] > value[condition, measure, "SVD of positive PMI"]
