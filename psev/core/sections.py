"""What the parts of `psev.toml` and of a cohort's definition share."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator

from psev.core.identifiers import did_you_mean


def _in_folder(path: Path, info: ValidationInfo) -> Path:
    # Only local callers give a folder, so no request can name a file of the server's.
    if info.context is None:
        raise ValueError("a file cannot be named over REST; send its contents")
    return Path(info.context["folder"], path.expanduser())


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


OneOrMore = BeforeValidator(_as_list)
LowerCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
LocalPath = Annotated[Path, AfterValidator(_in_folder)]
LocalPaths = Annotated[list[LocalPath], OneOrMore]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any, info: ValidationInfo) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        for key in given if isinstance(given, dict) else ():
            if key not in known:
                hint = (info.context or {}).get("hints", {}).get(key) or did_you_mean(str(key)[:100], known, cutoff=0)
                raise ValueError(f"unknown key '{str(key)[:100]}'. {hint}Known here: {', '.join(known)}")
        return given


def _is_tag(part: object) -> bool:
    """A union's tag, such as `(has)`, is no key of the user's."""
    return isinstance(part, str) and part.startswith("(")


def problems_of(errors: Any) -> str:
    """Pydantic's errors as one text, with places counted from 1 and none of the values given."""
    problems = (
        ".".join(str(part + 1) if isinstance(part, int) else part for part in problem["loc"] if not _is_tag(part))
        + f": {problem['msg'].removeprefix('Value error, ')}"
        for problem in errors[:10]
    )
    return "; ".join(problem.removeprefix(": ") for problem in problems)
