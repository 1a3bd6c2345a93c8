"""What a code's description says that the patient has."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import NamedTuple

from psev.loaders.mapping.icd.words import Words, words_of

# Causes of injury, history, screening and other contacts; and a baby's record of its mother's illness.
_NO_CONDITION = re.compile(r"ICD9CM:([EV]|76[0-3])|ICD10CM:([V-Z]|P0[0-4])")
_NOT_ACTIVE = re.compile(
    r"(?<!not )\bin (\w+ ){0,4}remission|history of|sequela|late effect$|^old |^healed "
    r"|infant of|screening|suspect|without (a )?diagnosis|underdosing|preglaucoma|borderline glaucoma"
)
# Most of ICD-10-CM repeats a few descriptions with these, so reading each once saves most of the time.
_SIDE_OR_VISIT = re.compile(
    r", (initial|subsequent) encounter.*"
    r"|, (delivered|(ante|post)partum condition|unspecified as to episode).*"
    r"|(?<! and)(?<! or) (left|right|unspecified)(?= (?!bundle|heart|vent|or |and )\w)"
)
_ASIDE = re.compile(r"\([^)]*\)|\[[^]]*]|,? not (elsewhere classified|otherwise specified)")
_OR_UNSPECIFIED = re.compile(r"\b(other (specified )?(and|or) unspecified|(and|or) unspecified)\b")
_DENIAL = re.compile(r"\b(with or without|without|except|excluding|other than|unrelated to|not|no)\b.*")
_QUALIFIER = re.compile(
    r",| (?:with|due to|secondary to|associated with|complicating|following|during|from|in(?! situ)|of|at) "
)
_CHOICE = re.compile(r"\b(and|or)\b")
# As in `Flatulence, eructation, and gas pain`, where what follows the first comma is no qualifier.
_LIST = re.compile(r"\w++( \w++)?, \w++( \w++)?,? (and|or) ")
_SPREAD = re.compile(r"secondary.*(neoplasm|tumor|carcinoma)|neoplasm.*secondary")

# A condition with one of these in its name is still that condition.
_MODIFIERS = words_of(
    "acute subacute chronic on recurrent persistent paroxysmal permanent intermittent transient mild "
    "moderate severe left right bilateral unilateral generalized localized idiopathic iatrogenic acquired "
    "primary essential pure simple mixed drug induced postoperative postprocedural nontraumatic "
    "spontaneous uncomplicated intractable adult juvenile senile type form site certain female male "
    "closed open displaced nondisplaced"
)
# Whatever comes before one of these only narrows it. That is not so for hypertension, which may be ocular.
_BROAD_KINDS = re.compile(
    r"\b(heart failure|respiratory failure|atrial fibrillation|atrial flutter|myocardial infarction|sepsis"
    r"|septicemia|pneumonia|an?emias?|asthma|glaucoma|cataracts?|cardiomyopath(y|ies)|dementia|epilepsy"
    r"|migraine|schizophrenia|leukemia|lymphoma|melanoma|encephalopathy|polyneuropathy|neuropathy|hernia"
    r"|malnutrition|hypothyroidism|hyperparathyroidism|hypotension|osteoporosis|osteoarthritis|gout"
    r"|psoriasis|obesity|pain|headache|jaundice|ascites|insomnia|constipation|hemorrhoids|hematuria"
    r"|dysphagia|tachycardia|hearing loss|thrombocytopenia|neutropenia|pancytopenia|hemiplegia|malaria"
    r"|laceration|fracture|abscess|(pulmonary|lung) fibrosis|pleural effusion|bradycardia|goiter|pneumothorax"
    r"|[a-z]{3,}itis)$"
)


class Wording(NamedTuple):
    whole: Words
    wider: list[Words]
    """Names that the description implies, from the most specific."""
    companions: list[list[Words]]
    """The same for each condition that a combination code names after `with`."""
    affirmed: Words
    """Every word that the description does not deny."""
    is_choice: bool
    """It names several conditions, of which the patient may have only one."""


def read_wordings(codes: Iterable[str], descriptions: Mapping[str, str]) -> dict[str, Wording]:
    """The wording of each code that says that the patient has something now."""
    read = cache(read_wording)
    wordings = (
        (code, read(_SIDE_OR_VISIT.sub("", descriptions.get(code, "").lower())))
        for code in codes
        if not _NO_CONDITION.match(code)
    )
    return {code: wording for code, wording in wordings if wording}


def read_wording(description: str) -> Wording | None:
    """`description` is in lower case. None if it is of nothing that the patient has now."""
    if _NOT_ACTIVE.search(description):
        return None
    text = _OR_UNSPECIFIED.sub("other", _ASIDE.sub("", description)).replace("acute and chronic", "chronic")
    if _SPREAD.search(text):
        # A metastasis is no cancer of the organ that it has spread to.
        return Wording(words_of(text), [words_of("metastasis")], [], frozenset(), False)
    affirmed = _DENIAL.sub("", text)
    main, *others = re.split(r"(?<!associated) with ", affirmed)
    return Wording(
        whole=words_of(text),
        wider=list(_implied_names(affirmed)),
        companions=[list(_implied_names(other)) for other in others if " or " not in other],
        affirmed=words_of(affirmed),
        is_choice=bool(_CHOICE.search(_QUALIFIER.split(main)[0]) or _LIST.match(main)),
    )


def _implied_names(text: str) -> Iterator[Words]:
    """Drop one trailing qualifier after another, and from each remainder its modifiers."""
    ends = [] if _LIST.match(text) else [qualifier.start() for qualifier in _QUALIFIER.finditer(text)]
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
