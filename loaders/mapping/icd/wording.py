"""What a code's description says that the patient has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from psev.loaders.mapping.icd.words import Words, words_of

# Causes of injury, history, screening and other contacts; and a baby's record of its mother's illness.
_NO_CONDITION = re.compile(r"ICD9CM:([EV]|76[0-3])|ICD10CM:([V-Z]|P0[0-4])")
_NOT_ACTIVE = re.compile(
    r"(?<!not )\bin (\w+ ){0,4}remission|history of|, sequela$|^old |^healed |screening|suspected"
    r"|without (a )?diagnosis|^underdosing",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^)]*\)|\[[^]]*]|,? not (elsewhere classified|otherwise specified)")
_OR_UNSPECIFIED = re.compile(r"\b(other (specified )?(and|or) unspecified|(and|or) unspecified)\b")
_DENIAL = re.compile(r"\b(with or without|without|except|excluding|other than|not|no)\b.*")
_QUALIFIER = re.compile(
    r",| (?:with|due to|secondary to|associated with|complicating|following|during|from|in(?! situ)|of|at) "
)
_CHOICE = re.compile(r"\b(and|or)\b")
_SPREAD = re.compile(r"secondary.*(neoplasm|tumor|carcinoma)|neoplasm.*secondary")

# A condition with one of these in its name is still that condition.
_MODIFIERS = words_of(
    "acute subacute chronic on recurrent persistent paroxysmal permanent intermittent transient mild "
    "moderate severe left right bilateral unilateral generalized localized idiopathic iatrogenic acquired "
    "primary essential pure simple mixed drug induced postoperative postprocedural nontraumatic "
    "spontaneous uncomplicated intractable adult juvenile senile type form site certain female male"
)
# Whatever comes before one of these only narrows it. That is not so for hypertension, which may be ocular.
_BROAD_KINDS = re.compile(
    r"\b(heart failure|respiratory failure|atrial fibrillation|atrial flutter|myocardial infarction|sepsis"
    r"|septicemia|pneumonia|an?emias?|asthma|glaucoma|cataracts?|cardiomyopath(y|ies)|dementia|epilepsy"
    r"|migraine|schizophrenia|leukemia|lymphoma|melanoma|encephalopathy|polyneuropathy|neuropathy|hernia"
    r"|malnutrition|hypothyroidism|hyperparathyroidism|hypotension|osteoporosis|osteoarthritis|gout"
    r"|psoriasis|obesity|pain|headache|jaundice|ascites|insomnia|constipation|hemorrhoids|hematuria"
    r"|dysphagia|tachycardia|hearing loss|thrombocytopenia|neutropenia|pancytopenia|hemiplegia|malaria"
    r"|(?<!peri)(?<!peri )(?<!eosinophilic )[a-z]{3,}itis)$"
)


class Wording(NamedTuple):
    whole: Words
    broader: list[Words]
    """Names that the description implies, from the most specific."""
    companions: list[list[Words]]
    """The same for each condition that a combination code names after `with`."""
    affirmed: Words
    """Every word that the description does not deny."""
    is_choice: bool
    """It names several conditions, of which the patient may have only one."""
    is_residual: bool
    """It stands for whatever has no code of its own."""


def is_condition(code: str, description: str) -> bool:
    """Whether the code says that the patient has something now."""
    return not (_NO_CONDITION.match(code) or _NOT_ACTIVE.search(description))


def read_wording(description: str) -> Wording:
    description = description.lower()
    text = _OR_UNSPECIFIED.sub("other", _ASIDE.sub("", description)).replace("acute and chronic", "chronic")
    if _SPREAD.search(text):
        # A metastasis is no cancer of the organ that it has spread to.
        return Wording(words_of(text), [words_of("metastasis")], [], frozenset(), False, True)
    affirmed = _DENIAL.sub("", text)
    main, *others = affirmed.split(" with ")
    return Wording(
        whole=words_of(text),
        broader=list(_implied_names(affirmed)),
        companions=[list(_implied_names(other)) for other in others if " or " not in other],
        affirmed=words_of(affirmed),
        is_choice=bool(_CHOICE.search(_QUALIFIER.split(main)[0]) or _is_list(main)),
        is_residual="other" in description or "elsewhere" in description,
    )


def _is_list(text: str) -> bool:
    """As in `Headache, dizziness and nausea`, where what follows the first comma is no qualifier."""
    return bool(re.match(r"(\w+ ){0,1}\w+, (\w+ ){0,1}\w+,? (and|or) ", text))


def _implied_names(text: str) -> Iterator[Words]:
    """Drop one trailing qualifier after another, and from each remainder its modifiers."""
    ends = [] if _is_list(text) else [qualifier.start() for qualifier in _QUALIFIER.finditer(text)]
    for end in reversed([*ends, len(text)]):
        words = words_of(text[:end])
        yield words
        if modifiers := words & _MODIFIERS:
            if len(modifiers) > 1:
                yield from (words - modifiers | {kept} for kept in sorted(modifiers))
            yield words - modifiers
    head = text[: ends[0]] if ends else text
    if (kind := _BROAD_KINDS.search(head.strip())) and not re.search(r"\b(or|non|pseudo|pre|post)\b", head):
        before = head[: kind.start()].split()
        if "and" not in before[-2:] or kind[0] == "heart failure":
            yield from (words_of(" ".join([*before[start:], kind[0]])) for start in range(1, len(before) + 1))
