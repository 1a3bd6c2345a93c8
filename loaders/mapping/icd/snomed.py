"""Names of clinical concepts, as SNOMED CT and problem lists write them."""

import re

from psev.loaders.mapping.icd.wording import Wording, read_wording

MAX_NAME_LENGTH = 500

_OTHER_HIERARCHY = re.compile(
    r"\((situation|procedure|event|person|organism|substance|product|environment|occupation|regime/therapy"
    r"|observable entity|qualifier value|body structure|physical object|social concept|record artifact)\)$"
)
_NOT_THE_PATIENTS_NOW = re.compile(
    r"\?|\b(history|hx|[hrs]/[op]|p?[fm]hx?|family|maternal|paternal|mother|father|parent|sibling|relative|partner"
    r"|past|previous|former|prior|resolved|absent|negative|excluded|ruled? out|refuted|denies|free|survivor"
    r"|possible|probable|query|suspicion|risk|fear|worried|exposure|exposed|contact with|carrier|susceptibility"
    r"|predisposition|against|vaccin\w+|immuni[sz]ation|immunity|prophyla\w+|prevent\w*|education|counsel+ing"
    r"|test|assessment|monitoring|review|referral|normal)\b"
)


def read_concept_name(name: str) -> Wording | None:
    """None unless the name says that the patient has something now."""
    text = " ".join(name.lower().split())
    if len(text) > MAX_NAME_LENGTH or _OTHER_HIERARCHY.search(text) or _NOT_THE_PATIENTS_NOW.search(text):
        return None
    return read_wording(text)
