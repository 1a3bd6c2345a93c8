"""What `psev.toml` and the environment can say."""

import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal, get_args

from platformdirs import user_cache_path
from pydantic import AfterValidator, Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from psev.core.errors import InputError
from psev.core.sections import LocalPath, LocalPaths, LowerCase, OneOrMore, Section, problems_of
from psev.core.settings.embeddings import EmbeddingSettings
from psev.core.settings.evaluation import EvaluationSettings
from psev.core.settings.markers import MarkerSettings
from psev.core.settings.operations import ClusterSettings, RecomputeSettings

SETTINGS_FILE = "psev.toml"
ModelName = Literal["psev", "embeddings", "markers", "candidates"]


def _bolt_uri(uri: str) -> str:
    if not re.fullmatch(r"(bolt|neo4j)(\+s|\+ssc)?://[^@/\s]+/?", uri):
        raise ValueError("write it as bolt://localhost:7687, with the password in PSEV_NEO4J_PASSWORD")
    return uri


class GraphSettings(Section):
    format: Annotated[str, LowerCase] = "hetionet"
    """A name in `psev.loaders.graph.FORMATS`."""
    nodes: LocalPath | None = None
    edges: LocalPaths = []


class Columns(Section):
    """The header of each column that does not have its default name."""

    person: str | None = None
    visit: str | None = None
    position: str | None = None
    time: str | None = None
    system: str | None = None
    code: str | None = None
    description: str | None = None
    value: str | None = None
    unit: str | None = None
    low: str | None = None
    high: str | None = None
    range: str | None = None
    flag: str | None = None
    status: str | None = None
    age: str | None = None
    age_unit: str | None = None
    birth: str | None = None
    sex: str | None = None


class EhrSettings(Section):
    format: Annotated[str, LowerCase] = "long"
    """A name in `psev.loaders.ehr.FORMATS`."""
    path: LocalPath
    system: str | None = None
    columns: Columns = Columns()
    sheet: str | None = None
    people: LocalPath | None = None
    day_first: bool | None = None
    decimal: Literal[".", ","] | None = None
    typical_ranges: bool = True
    check_zeros: bool = True


class MappingSettings(Section):
    files: LocalPaths = []
    builtin: bool = True
    omop: LocalPath | None = None
    umls: LocalPath | None = None


class GwasSettings(Section):
    enabled: bool = True
    path: LocalPath | None = None
    p: Annotated[float, Field(gt=0, le=1)] = 5e-8


class Neo4jSettings(Section):
    uri: Annotated[str, AfterValidator(_bolt_uri)]
    user: str = "neo4j"
    database: str = "neo4j"


class Settings(Section):
    sources: LocalPath | None = None
    min_patients: Annotated[int, Field(ge=1, strict=True)] = 11
    models: Annotated[list[ModelName], Field(min_length=1)] = list(get_args(ModelName))
    notice: str | None = None
    graph: GraphSettings = GraphSettings()
    ehr: Annotated[list[EhrSettings], OneOrMore, Field(min_length=1)]
    mapping: MappingSettings = MappingSettings()
    gwas: GwasSettings = GwasSettings()
    neo4j: Neo4jSettings | None = None
    embeddings: EmbeddingSettings = EmbeddingSettings()
    markers: MarkerSettings = MarkerSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    recompute: RecomputeSettings = RecomputeSettings()
    cluster: ClusterSettings | None = None

    @property
    def sources_folder(self) -> Path:
        return self.sources or Environment().sources


class Environment(BaseSettings):
    """The `PSEV_` variables: what differs between machines, or is secret."""

    model_config = SettingsConfigDict(env_prefix="PSEV_", env_ignore_empty=True)

    sources: Annotated[Path, AfterValidator(Path.resolve)] = user_cache_path("psev") / "sources"
    reader_key: SecretStr | None = None
    analyst_key: SecretStr | None = None
    neo4j_password: SecretStr | None = None
    neo4j_uri: str | None = None
    mirror: str | None = None


def _homes_of_keys() -> dict[str, str]:
    """A key that is added at the end of the file lands in whichever table is last."""
    homes = defaultdict(list)
    for name, field in Settings.model_fields.items():
        types = (field.annotation, *get_args(field.annotation))
        table = next((each for each in types if isinstance(each, type) and issubclass(each, Section)), None)
        if table is None:
            homes[name].append("above the first table")
        for key in table.model_fields if table else ():
            homes[key].append("under [[ehr]]" if table is EhrSettings else f"under [{name}]")
    return {key: f"It belongs {places[0]}. " for key, places in homes.items() if len(places) == 1}


_HINTS = _homes_of_keys() | {"password": "Neo4j's goes in the environment, as PSEV_NEO4J_PASSWORD. "}


def read_settings(folder: Path) -> Settings:
    path = folder / SETTINGS_FILE
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return Settings.model_validate(given, context={"folder": folder, "hints": _HINTS})
    except OSError as error:
        remedy = "Write one with `psev init YOUR_EXTRACT`, choose another --workspace, or try `psev demo`."
        raise InputError.at(path, f"{error.strerror}.", remedy) from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        remedy = "Save it as TOML in UTF-8. A path or pattern with backslashes goes in 'single quotes'."
        raise InputError.at(path, f"{error}.", remedy) from None
    except ValidationError as error:
        raise InputError.at(path, f"{problems_of(error.errors())}.", "Correct the setting.") from None
