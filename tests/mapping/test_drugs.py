import pytest
from hypothesis import given
from hypothesis import strategies as st

from psev.core.codes import code_curie
from psev.loaders.mapping.drugs import ndc_spellings
from psev.loaders.mapping.drugs.tables import OTHER_NAMES


@pytest.mark.parametrize(
    ("name", "ingredients"),
    [
        ("predniSONE 5mg tab", "prednisone"),
        ("Prednisolone Sodium Phosphate 1% eye drops", "prednisolone"),
        ("methyl prednisolone", "methylprednisolone"),
        ("METOPROLOL SUCCINATE ER", "metoprolol"),
        ("Paracétamol 500mg", "acetaminophen"),
        ("morphine sulphate10mg", "morphine"),
        ("Losartan Potassium-Hydrochlorothiazide", "losartan,hydrochlorothiazide"),
        ("ethinyl estradiol 0.03 MG / levonorgestrel 0.15 MG Oral Tablet", "ethinyl estradiol,levonorgestrel"),
        ("lisinopril/HCTZ", "lisinopril,hydrochlorothiazide"),
        ("Bacitracin Zinc Ointment", "bacitracin"),
        ("ibuprofen lysine", "ibuprofen"),
        ("zinc sulfate 220 mg", "zinc"),
        ("20% Mannitol", "mannitol"),
        ("Lithium carbonate", "lithium"),
        ("Isosorbide Mononitrate CR", "isosorbide mononitrate"),
        ("Cisplatin in mannitol", "cisplatin"),
        ("Lidocaine without epinephrine", "lidocaine"),
        ("Naloxone (for morphine overdose)", "naloxone"),
        ("Phenobarbital alcohol withdrawal taper", "phenobarbital"),
    ],
)
def test_a_name_reaches_its_ingredients_and_nothing_else(builtin, called, name, ingredients):
    assert called(builtin.drug_names.links(name)) == set(ingredients.split(","))


@pytest.mark.parametrize(
    "name",
    [
        *("isosorbide", "penicillin", "fluticasone", "vitamin D", "levocetirizine", "sodium acetate", "zinc oxide"),
        *("polyvinyl alcohol", "Digoxin Immune Fab", "placebo for metformin", "Vancomycin level", "caffeine-free"),
        *("Diluent for epoprostenol", "acemetacin", "", "aspirin " * 1000),
    ],
)
def test_nothing_reaches_a_narrower_drug_a_sibling_or_one_not_given(builtin, name):
    assert not builtin.drug_names.links(name)


@pytest.mark.parametrize("name", ["Folic acid antagonist", "Dopamine receptor agonists", "Allergy: penicillin G"])
def test_a_class_or_an_allergy_is_not_the_drug_that_it_names(builtin, called, name):
    assert not builtin.drug_names.links(name)
    assert called(builtin.drug_names.links("Metoprolol (beta blocker)")) == {"metoprolol"}


def test_every_compound_is_reached_by_its_own_name(builtin, nodes):
    compounds = [node for node in nodes if node.type == "Compound"]
    reached = {node: [link.node for link in builtin.drug_names.links(node.name) or ()] for node in compounds}
    assert [node.name for node in compounds if reached[node] != [node.id]] == []


def test_every_model_written_ingredient_is_a_compound(builtin):
    assert [each for key in OTHER_NAMES for each in key.split(" + ") if not builtin.drug_names.links(each)] == []


@given(
    st.sampled_from(["Warfarin", "sertraline", "ATORVASTATIN"]),
    st.sampled_from(["", "sodium", "HCl", "calcium"]),
    st.from_regex(r"[0-9]{1,3}(\.[0-9])? ?(mg|MG/ML|%)", fullmatch=True),
    st.sampled_from(["", "Oral Tablet", "(IV)", "ER"]),
)
def test_salts_strengths_and_forms_change_nothing(builtin, called, drug, salt, strength, form):
    assert called(builtin.drug_names.links(f"{drug} {salt} {strength} {form}")) == {drug.lower()}


@pytest.mark.parametrize("code", ["RXNORM:6809", "UNII:9100L32L2N", "DRUGBANK:DB00331"])
def test_an_ingredient_code_is_public(builtin, code):
    assert builtin.codebook.nodes_of(code) == ["DRUGBANK:DB00331"]


@given(st.sampled_from([(4, 4, 2), (5, 3, 2), (5, 4, 1)]), st.from_regex(r"[0-9]{10}", fullmatch=True))
def test_an_ndc_without_dashes_may_be_the_one_with_them(lengths, digits):
    parts = digits[: lengths[0]], digits[lengths[0] : -lengths[2]], digits[-lengths[2] :]
    assert code_curie("NDC", "-".join(parts)) in ndc_spellings(f"NDC:{digits}")


def test_an_ndc_maps_in_each_spelling(books_of, called):
    codes = [code_curie("NDC", text) for text in ("00069260066", "0069-2600-66", "0069260066", "69260066")]
    public, private = books_of(codes)
    assert [called((public | private).nodes_of(code)) for code in codes] == [{"nifedipine"}] * 4


def test_an_ndc_takes_the_ingredients_of_its_products_other_packages(books_of, builtin):
    listed = builtin.codebook.links
    known = next(code for code in listed if code.startswith("NDC:") and f"{code[:-2]}77" not in listed)
    package, product = f"{known[:-2]}77", f"{known[:-6]}777777"
    private = books_of([package, product]).private
    assert private.links == {package: tuple(link._replace(route=f"package>{link.route}") for link in listed[known])}


def test_a_product_is_not_also_its_drugs_metabolite(builtin, called):
    products = [called(links) for code, links in builtin.codebook.links.items() if code.startswith("NDC:")]
    for drug, metabolite in (
        ("amitriptyline", "nortriptyline"),
        ("diazepam", "oxazepam"),
        ("methotrexate", "folic acid"),
    ):
        assert {drug} in products
        assert {metabolite} in products
        assert not any({drug, metabolite} <= each for each in products)
