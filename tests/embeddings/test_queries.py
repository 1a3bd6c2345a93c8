"""Neighbours, maps and exports, through Python, the command line and REST."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from psev import Workspace
from psev.app.queries.chapters import chapter_of
from psev.core.errors import AmbiguousError, InputError, NotFoundError, QueryError
from tests.embeddings.planted import CODES, GENES, GROUPS, OF_INFANTS, OF_LONERS, RARE, SELDOM_TOGETHER, stays
from tests.interfaces.commands import PSEV, psev, serving


@pytest.mark.parametrize("space", ["d2d", "dag2d"])
def test_each_codes_nearest_are_its_planted_group(planted, space):
    for codes in GROUPS.values():
        for code in codes:
            found = planted.similar(code, space=space)
            assert {item.id for item in found.items[:4]} == set(codes) - {code}
            assert found.total == len(CODES) - 1


def test_genes_reach_codes_through_ccs_ccsr_and_mapped_diseases(planted):
    for disease, codes in GROUPS.items():
        for query in (disease, *codes[:3]):
            linked = planted.similar(query, space="dag2d", type="Gene", known=True).items
            assert {item.name for item in linked} == set(GENES[disease])
        assert planted.similar(disease, space="dag2d", type="genes").items[0].name in GENES[disease]
    assert planted.similar("GEN3", space="dag2d", type="Disease").items[0].name == "asthma"


def test_a_disease_that_no_gwas_studied_gets_the_genes_of_its_company(planted):
    first, second, *rest = planted.similar("Pump failure", space="dag2d", type="Gene").items
    assert [(item.name, item.tied, item.links) for item in (first, second)] == [("GEN1", 1, []), ("GEN2", 1, [])]
    assert first.similarity == second.similarity
    assert not any(item.tied for item in rest)


def test_links_say_what_is_known_already(planted):
    links = {item.id: item.links for item in planted.similar("DOID:9352", space="dag2d", type="all").items}
    assert links["NCBIGene:1"] == ["ASSOCIATES_DaG", "GWAS_DgG", "GWAS_OF_GROUP"]
    assert (links["ICD9CM:250.00"], links["DOID:2841"], links["ICD9CM:428.0"]) == (["MAPS_TO"], ["RESEMBLES_DrD"], [])
    new = planted.similar("DOID:9352", space="d2d", known=False)
    assert [(item.name, item.side_effect_only) for item in new.items] == [
        ("Pump failure", True),
        ("Crohn's disease", False),
    ]


def test_evidence_is_the_rounded_count_of_stays(planted):
    used = [set(codes) & set(CODES) for _, age, codes in stays() if age > 1]
    used = [codes for codes in used if len(codes) > 1]
    for query, own in (("ICD9CM:250.00", {"ICD9CM:250.00"}), ("DOID:9352", set(CODES[:3]))):
        item = next(each for each in planted.similar(query, space="d2d", type="Code").items if each.id == CODES[3])
        first, second = (np.array([bool(codes & wanted) for codes in used]) for wanted in (own, {CODES[3]}))
        assert item.stays % 5 == 0 and 0 <= item.stays - (first & second).sum() < 5
        assert item.relative_risk == pytest.approx((first & second).mean() / first.mean() / second.mean(), rel=0.04)


def test_many_stays_of_few_people_are_no_evidence(planted):
    first, second = SELDOM_TOGETHER
    item = next(each for each in planted.similar(first, space="d2d").items if each.id == second)
    assert (item.stays, item.relative_risk) == (None, None)


def test_a_code_of_few_people_looks_like_one_of_none_and_is_not_stored(planted):
    said = set()
    for code in (RARE, OF_INFANTS, OF_LONERS, "ICD9CM:999.9"):
        with pytest.raises(NotFoundError, match="below the minimum count") as error:
            planted.similar(code, space="d2d")
        said.add(str(error.value).replace(code, ""))
        assert code not in (planted.run.folder / "embeddings" / "items.json").read_text()
    assert len(said) == 1
    assert not any(b"SECRET" in path.read_bytes() for path in (planted.run.folder / "embeddings").iterdir())


def test_what_a_text_names(planted):
    for text, id in {"25000": CODES[0], "icd9:250.00": CODES[0], "about 0.00": CODES[0], "F10": "ICD10CM:F10"}.items():
        assert planted.similar(text, space="d2d").query.id == id
    with pytest.raises(AmbiguousError, match="ICD10CM:F10"):
        planted.similar("F10", space="dag2d")
    for text, space, cause in (
        ("GEN1", "d2d", "D2D has no genes"),
        ("GEN9", "dag2d", "no GWAS ties it"),
        ("sclerosis", "d2d", "below the minimum count"),
        ("Curamide", "d2d", "no code, condition or gene"),
        ("ICD9CM:250", "d2d", "Closest matches.*250.00"),
        ("ICD9CM:428", "d2d", "is a category"),
        ("250", "d2d", "is a category"),
        ("astma", "d2d", "Closest matches: asthma"),
    ):
        with pytest.raises(NotFoundError, match=cause):
            planted.similar(text, space=space)
    for type, cause in (("Gene", "D2D has no genes"), ("Cod", "Did you mean 'Code'")):
        with pytest.raises(QueryError, match=cause):
            planted.similar("asthma", space="d2d", type=type)
    assert planted.similar("asthma", space="d2d", type="Symptom", known=True).to_pandas().empty


def test_a_map_is_repeatable_and_keeps_groups_together(planted):
    points = {point.id: point for point in planted.map(space="dag2d").items}
    assert Workspace(planted.path).map(space="dag2d").items == list(points.values())
    for codes in GROUPS.values():
        own = points[codes[0]]
        assert set(sorted(CODES, key=lambda code: np.hypot(points[code].x - own.x, points[code].y - own.y))[:5]) == set(
            codes
        )
    genes = planted.map(space="dag2d", type="Gene")
    assert genes.total == 6 and all(point == points[point.id] for point in genes.items)
    groups = [points[id].group for id in ("DOID:9352", "NCBIGene:3", "LOCAL:IRON")]
    assert groups == ["Endocrine and metabolic", "Respiratory", "Code"]
    assert {point.id for point in planted.map(type="Disease").items} == {*GROUPS, "UMLS:C2"}


def test_chapters():
    for same in ("428.0 I50.9", "V10.3 Z85.3", "E849.0 V10.0", "285.9 D64.9", "239.9 D49.9", "389.9 H91.90"):
        old, new = same.split()
        assert chapter_of(f"ICD9CM:{old}") == chapter_of(f"ICD10CM:{new}") is not None
    assert chapter_of("ICD9CM:428.0") == "Circulatory"


def test_rest_and_the_command_line_give_pythons_answer_without_the_records(planted, tmp_path):
    folder = shutil.copytree(planted.path, tmp_path / "shared", ignore=shutil.ignore_patterns("private", "patients"))
    wanted = json.loads(planted.similar("asthma", space="dag2d", type="Gene").to_json())
    arguments = ("similar", "asthma", "--space", "dag2d", "--type", "Gene")
    assert json.loads(psev(*arguments, "--format", "json", cwd=folder).stdout) == wanted
    assert "relative risk" in psev("similar", "250.00", "--space", "d2d", cwd=folder).stdout
    with serving(*PSEV, "serve", cwd=folder) as (client, _):
        assert client.get("/v1/similar/asthma?space=dag2d&type=Gene").json() == wanted
        assert client.get("/v1/map?space=d2d").content == planted.map(space="d2d").to_json()
        assert client.get(f"/v1/similar/{RARE}?space=d2d").status_code == 404
        for refused in ("/v1/map?space=d2d&type=Gene", "/v1/map?space=other", "/v1/map?type=Code"):
            assert client.get(refused).status_code in (400, 422)


def test_a_query_loads_no_heavy_library(planted):
    script = "w = psev.Workspace(); w.similar('asthma', space='d2d'); w.map(space='d2d'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", f"import psev, sys; {script}"], cwd=planted.path, text=True)
    assert not {"scipy", "numba", "pandas", "gensim", "duckdb"} & set(loaded.split())


@pytest.mark.parametrize("space", ["psev", "d2d", "dag2d"])
def test_every_format_holds_the_served_vectors(planted, tmp_path, space):
    for format in ("parquet", "word2vec", "keyedvectors"):
        planted.export(f"{space}-{format}", tmp_path / format)
    table = pd.read_parquet(tmp_path / "parquet/vectors.parquet")
    text = KeyedVectors.load_word2vec_format(tmp_path / "word2vec/vectors.txt")
    keyed = KeyedVectors.load(str(tmp_path / "keyedvectors/vectors.kv"))
    assert list(table.id) == keyed.index_to_key == [key.replace("%20", " ") for key in text.index_to_key]
    assert np.array_equal(np.stack(table.vector), keyed.vectors) and np.array_equal(text.vectors, keyed.vectors)
    assert set(table.id) == {point.id for point in planted.map(space=space).items}
    if space == "psev":
        dimensions, served = pd.read_csv(tmp_path / "parquet/dimensions.csv"), planted.vector("asthma", score="z")
        assert list(dimensions.id) == served.ids
        np.testing.assert_allclose(
            (keyed["DOID:2841"] - dimensions["mean"]) * dimensions.scale, served.values, atol=1e-5
        )
    else:
        for item in planted.similar("asthma", space=space, type="all").items:
            assert keyed.similarity("DOID:2841", item.id) == pytest.approx(item.similarity, abs=1e-5)


def test_export_from_the_command_line(planted, tmp_path):
    assert psev("export", "d2d-parquet", "-o", tmp_path / "out", cwd=planted.path).returncode == 0
    assert len(pd.read_csv(tmp_path / "out/items.csv")) == len(CODES) + 4
    with pytest.raises(InputError, match=r"Choose from.*d2d-word2vec"):
        planted.export("d2d")
