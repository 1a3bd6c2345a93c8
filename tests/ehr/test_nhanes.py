import pandas as pd


def test_a_cycle_matches_pandas(read, sources, tmp_path):
    tables = {}
    for name in ("DEMO", "BMX", "MCQ", "RXQ_RX", "BIOPRO", "TCHOL"):
        path = sources / f"ehr/nhanes/{name}_H.xpt.gz"
        (tmp_path / path.name).symlink_to(path)
        tables[name] = pd.read_sas(path, format="xport", encoding="latin1").astype({"SEQN": int}).set_index("SEQN")
    columns = ["person", "code", "value", "outcome", "age", "sex"]
    events = pd.DataFrame(read(tmp_path, ", ".join(columns), format="nhanes", sources=sources), columns=columns)
    events = events.astype({"person": int}).set_index("person").sort_index()

    def having(code):
        return events[events.code == code]

    assert having("LOINC:39156-5").value.to_dict() == tables["BMX"].BMXBMI.dropna().round(1).to_dict()
    assert having("LOINC:2093-3").value.tolist() == tables["TCHOL"].LBXTC.dropna().tolist()
    sites = tables["MCQ"].filter(like="MCQ230")
    assert set(having("ICD10CM:C34.90").index) == set(sites.index[(sites == 23).any(axis=1)])
    drugs = tables["RXQ_RX"].RXDDRUG
    assert events.code.str.startswith("DRUG:").sum() == drugs.str.contains("[A-Z]").sum()
    assert not events.code.str.fullmatch("ICD10CM:.{3,6}P").any()

    people = tables["DEMO"].join(tables["BIOPRO"].LBXSCR.round(2))
    limit = people.RIAGENDR.map({1: 1.3, 2: 1.1})
    raised = people.index[(limit < people.LBXSCR) & (people.RIDAGEYR >= 18)]
    assert set(having("LOINC:2160-0").query("outcome == 'high'").index) == set(raised)
