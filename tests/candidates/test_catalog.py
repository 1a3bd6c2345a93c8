def test_a_load_gives_the_ranker_the_catalog(nhds_demo):
    assert nhds_demo.run.manifest["candidates"]["taught_by"] == "dates"
    result = nhds_demo.candidates("atrial fibrillation", limit=10)
    assert {"PITX2", "PRRX1", "KCNN3"} <= {each.name for each in result.items}
    assert "may be known" in result.query.note
