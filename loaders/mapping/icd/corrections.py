"""Model-written corrections, for what the vocabularies and the general rules get wrong or miss.

A row is ICD-9-CM patterns, ICD-10-CM patterns and a name. A pattern covers its subcodes; after the
category, `?` is any character and `[02]` is either.
"""

Row = tuple[str, str, str]

# The code's text allows more than the disease, but ICD files the disease there and has no closer code.
_BY_CONVENTION: tuple[Row, ...] = (
    ("042", "B20", "acquired immunodeficiency syndrome"),
    ("171", "C49.[0-9]", "sarcoma"),
    ("225.[24]", "D32", "meningioma"),
    ("250.?[02]", "E11", "type 2 diabetes mellitus"),
    ("276.0", "E87.0", "hypernatremia"),
    ("276.1", "E87.1", "hyponatremia"),
    ("296.[23]", "F32.[0-3] F33.[0-39]", "endogenous depression"),
    ("371.57", "H18.51", "Fuchs' endothelial dystrophy"),
    ("415.1", "I26", "pulmonary embolism"),
    ("416.8", "I27.2", "pulmonary hypertension"),
    ("571.6", "K74.3", "primary biliary cirrhosis"),
    ("648.8", "O24.4", "gestational diabetes"),
    ("691.8", "L20", "atopic dermatitis"),
    ("", "N04.1", "focal segmental glomerulosclerosis"),
)

# ICD and the ontologies word these differently.
_BY_MEANING: tuple[Row, ...] = (
    ("008.45", "A04.7", "Clostridium difficile colitis"),
    ("038", "A40 A41", "sepsis"),
    ("041.[2-9]", "B96", "bacterial infection"),
    ("041.0", "B95.[0-5]", "streptococcal infection"),
    ("041.1", "B95.[6-8]", "staphylococcal infection"),
    ("070.[23]", "B16 B18.[01] B19.1", "hepatitis B"),
    ("140 141 143 144 145 195.0", "C00 C01 C02 C03 C04 C05 C06 C76.0", "head and neck cancer"),
    ("146 147 148", "C09 C10 C11 C12 C13", "pharynx cancer"),
    ("153.[0-46-9]", "C18.[02-9]", "colon cancer"),
    ("155.1", "C22.1", "bile duct cancer"),
    ("158.0", "C48.0", "retroperitoneal cancer"),
    ("163", "C38.4", "pleural cancer"),
    ("164.[23]", "C38.[1-3]", "mediastinal cancer"),
    ("170", "C40 C41", "bone cancer"),
    ("172", "C43", "melanoma"),
    ("173", "C44", "skin cancer"),
    ("180", "C53", "cervical cancer"),
    ("187.[1-4]", "C60", "penile cancer"),
    ("", "C45", "malignant mesothelioma"),
    ("", "C47", "peripheral nervous system neoplasm"),
    ("200 202.[0-278]", "C82 C83 C84 C85 C86", "lymphoma"),
    ("200 201 202.[0-278]", "C81 C82 C83 C84 C85 C86", "lymphatic system cancer"),
    ("201", "C81", "Hodgkin's lymphoma"),
    ("202.4", "C91.4", "leukemia"),
    ("242.0", "E05.0", "Graves' disease"),
    ("250.?[13]", "E10", "type 1 diabetes mellitus"),
    ("266.2", "E53.8", "vitamin B complex deficiency"),
    ("305.[2-7]", "F11.1 F12.1 F13.1 F14.1 F15.1 F16.1", "drug abuse"),
    ("345", "G40", "epilepsy"),
    ("402 403 404", "I11 I12 I13", "hypertension"),
    ("403 404", "I12 I13", "chronic kidney disease"),
    ("404.?[13]", "I13.[02]", "heart failure"),
    ("410", "I21.[0-49] I22", "acute myocardial infarction"),
    ("414.0", "I25.[17] I25.81", "coronary artery disease"),
    ("427.31", "I48.[0-2] I48.91", "atrial fibrillation"),
    ("428", "I50", "heart failure"),
    ("428.0", "", "congestive heart failure"),
    ("437.3", "I67.1", "intracranial aneurysm"),
    ("441.[12]", "I71.[12]", "thoracic aortic aneurysm"),
    ("441.[34]", "I71.[34]", "abdominal aortic aneurysm"),
    ("453.[45]", "I82.[45]", "deep vein thrombosis"),
    ("491.2 493.2 496", "J44.[019]", "chronic obstructive pulmonary disease"),
    ("493", "J45", "asthma"),
    ("507.0", "J69.0", "aspiration pneumonia"),
    ("535.5", "K29.[79]", "gastritis"),
    ("555", "K50", "Crohn's disease"),
    ("556", "K51.[0-3589]", "ulcerative colitis"),
    ("562.?[02]", "K57.[1359][01]", "intestinal diverticulum"),
    ("574", "K80", "cholelithiasis"),
    ("585", "N18", "chronic kidney disease"),
    ("600.[02]", "N40.[01]", "benign prostatic hyperplasia"),
    ("644.2", "O60.1", "premature delivery"),
    ("681 682", "", "soft tissue infection"),
    ("696.0", "L40.5", "psoriatic arthritis"),
    ("704.01", "L63", "alopecia areata"),
    ("715", "M15 M16 M17 M18 M19", "osteoarthritis"),
    ("722.[0-2]", "M50.2 M51.2", "intervertebral disc protrusion"),
    ("722.[4-6]", "M50.3 M51.3", "degenerative disc disease"),
    ("765.[01]", "P07.[23]", "premature baby"),
    ("780.2", "R55", "syncope"),
    ("780.4", "R42", "dizziness"),
    ("790.29", "R73.09", "blood glucose abnormal"),
    ("", "N02.B", "IgA glomerulonephritis"),
)

ADDITIONS = _BY_CONVENTION + _BY_MEANING

# Codes that a rule would take to something that they are not.
DENIALS: tuple[Row, ...] = (
    ("154.8", "C21.8", "rectum cancer"),
    ("155.1 156.8", "C22.1 C24.8", "gallbladder cancer"),
    ("158.8", "C48.8", "peritoneum cancer"),
    ("183.[3-9] 630", "C57 O01", "uterine cancer"),
    ("202.4", "", "lymphatic system cancer"),
    ("239.6", "D49.6", "brain cancer"),
    ("373.32", "H01.11", "atopic dermatitis"),
    ("518.[12]", "J98.[23]", "chronic obstructive pulmonary disease"),
    ("522", "K04", "periodontitis"),
    ("556", "K51", "Crohn's disease"),
    ("587", "N26", "hypertension"),
    ("779.0 780.3", "P90 R56", "epilepsy"),
    ("", "F53.0", "endogenous depression"),
    ("", "I21.[AB]", "coronary artery disease"),
)

# Disease Ontology files these under a disease that they are no form of.
NOT_SUBTYPES = (
    "ampulla of Vater cancer",
    "coronary artery anomaly",
    "coronary artery vasospasm",
    "cyclothymic disorder",
    "hemoglobinopathy",
    "methemoglobinemia",
    "orbital cancer",
    "parapsoriasis",
    "portal hypertension",
    "pre-eclampsia",
    "pulmonary hypertension",
    "strabismus",
)

# Alone, these say too little or mean several things.
VAGUE_NAMES = (
    "atrophy",
    "degeneration",
    "disease",
    "hydrops",
    "hypertrophy",
    "obstruction",
    "perforation",
    "pulmonary insufficiency",
    "rupture",
    "stenosis",
    "syndrome",
)
