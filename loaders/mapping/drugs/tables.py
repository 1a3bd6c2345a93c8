"""Model-written word lists for reading drug names."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Counter-ions, esters and hydrates. Alone, none of them names a drug.
SALTS = _words(
    """acetate acetonide anhydrous aspartate axetil benzathine benzoate besilate besylate bitartrate bromide butyrate
    calcium caproate carbonate chloride cilexetil citrate cypionate decanoate diacetate dihydrate dihydrochloride
    dipropionate disodium disoproxil edetate enanthate estolate ethylsuccinate fumarate furoate gluconate glutamate
    hbr hcl hemihydrate hexacetonide hippurate hyclate hydrobromide hydrochloride iodide lactate lactobionate lauroxil
    magnesium malate maleate mandelate medoxomil meglumine mesilate mesylate monohydrate napsylate nitrate oleate
    oxalate palmitate pamoate phosphate pivalate pivoxil polacrilex polistirex potassium propionate proxetil
    saccharate salicylate sodium stearate succinate sulfate tannate tartrate tosylate trihydrate tromethamine
    undecanoate valerate xinafoate"""
)

# Drugs that are also salt formers or vehicles. They count only where they lead a name that has no other drug.
ALSO_CARRIERS = _words("arginine choline ethanol glycine histidine iron lysine mannitol zinc") | {
    *("acetic acid", "benzyl alcohol", "dimethyl sulfoxide", "edetic acid", "sodium lauryl sulfate", "succinic acid")
}

# Written apart from the next word, these still make another substance of it.
PREFIXES = _words("acetyl anti dehydro deoxy des dex dextro dihydro es hydroxy iso levo methyl nor oxy pseudo")

# DrugBank's synonyms that mean something else on a prescription.
NOT_SYNONYMS = _words("alcohol alkohol aluminum angel crack crystal dust ecstasy glass liquid speed spirit water")

# The NDC table lists these for products in which they are only a diluent, or absent.
NOT_BY_NDC = ("ethanol", "lidocaine", "sulfamethizole")

# It also lists a drug's products under its metabolite or its chemical parent. These are DrugBank's ids.
NOT_BESIDE = {
    "DB00321": "DB00540",  # amitriptyline: nortriptyline
    "DB00993": "DB01033",  # azathioprine: mercaptopurine
    "DB00547": "DB01234",  # desoximetasone: dexamethasone
    "DB00829": "DB00842",  # diazepam: oxazepam
    "DB00977": "DB00783",  # ethinyl estradiol: estradiol
    "DB00650": "DB00158",  # leucovorin: folic acid
    "DB00603": "DB00396",  # medroxyprogesterone acetate: progesterone
    "DB00351": "DB00396",  # megestrol acetate: progesterone
    "DB00563": "DB00158",  # methotrexate: folic acid
    "DB00717": "DB00396",  # norethindrone: progesterone
    "DB00444": "DB01179",  # teniposide: podofilox
    "DB00577": "DB00787",  # valaciclovir: aciclovir
}

# Ingredients, and names for them that the open vocabularies lack.
OTHER_NAMES = {
    # Salts of a metal, and short forms.
    "iron": "ferrous sulfate, ferrous gluconate, ferrous fumarate, ferric gluconate, iron sucrose, iron dextran, "
    "iron polysaccharide",
    "potassium chloride": "kcl, potassium chl, klor con, k dur",
    "sulfamethoxazole": "sulfameth",
    "aluminum hydroxide": "aluminum magnesium hydrox, aluminum magnesium hydroxide",
    "hydrochlorothiazide": "hctz",
    "valproic acid": "divalproex, valproate, depakote",
    "cholecalciferol": "vitamin d3",
    "conjugated estrogens": "estrogens conjugated, premarin",
    "ethinyl estradiol": "ethinylestradiol",
    "ethanol": "dehydrated alcohol",
    "benzylpenicillin": "penicillin g",
    "sulfamethoxazole + trimethoprim": "co trimoxazole, cotrimoxazole, bactrim, septra",
    "amoxicillin + clavulanate": "co amoxiclav, augmentin",
    "codeine + acetaminophen": "co codamol",
    # The graph has the only form in which these are given.
    "adefovir dipivoxil": "adefovir",
    "azilsartan medoxomil": "azilsartan",
    "ceftaroline fosamil": "ceftaroline",
    "clobetasol propionate": "clobetasol",
    "cortisone acetate": "cortisone",
    "dabigatran etexilate": "dabigatran, pradaxa",
    "fluocinolone acetonide": "fluocinolone",
    "fondaparinux sodium": "fondaparinux",
    "halobetasol propionate": "halobetasol",
    "medroxyprogesterone acetate": "medroxyprogesterone, provera",
    "megestrol acetate": "megestrol",
    "polymyxin b sulfate": "polymyxin b",
    # Contraceptives, which RxNorm names by brand alone.
    "norethindrone": "camila, errin, jolivette, micronor",
    "levonorgestrel": "kyleena, liletta, mirena, skyla",
    "etonogestrel": "implanon, nexplanon",
    "etonogestrel + ethinyl estradiol": "nuvaring",
    "levonorgestrel + ethinyl estradiol": "aviane, levora, seasonale, seasonique",
    "norgestimate + ethinyl estradiol": "ortho tri cyclen, sprintec, trinessa",
    "norelgestromin + ethinyl estradiol": "ortho evra, xulane",
    "drospirenone + ethinyl estradiol": "yasmin, yaz",
    "estradiol valerate/dienogest": "natazia",
}
