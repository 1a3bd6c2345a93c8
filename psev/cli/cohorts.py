"""The commands that read the records."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, BadParameter, Option, Typer

from psev.cli.options import (
    COHORT_HELP,
    HERE,
    Direct,
    Exclude,
    Format,
    Known,
    Limit,
    NodeType,
    Offset,
    Versus,
    WorkspaceFolder,
    built,
    cohort_from,
)
from psev.cli.output import Bars, say, show
from psev.core.limits import DEFAULT_CARRIERS, DEFAULT_LIMIT, DEFAULT_PATHS_EACH

if TYPE_CHECKING:
    from psev.app.queries.results import Result

commands = Typer()

Within = Annotated[str | None, Option(help=f"Keep these patients. {COHORT_HELP}")]
Adjust = Annotated[str, Option(help="What to compare within, with commas; or `none`.")]
WithoutDefining = Annotated[bool, Option("--without-defining", help="Leave out the criteria's own entry points.")]
GeneList = Annotated[str | None, Option(help="Test this gene set: symbols with commas, or a file that lists them.")]
Trait = Annotated[str | None, Option(help="Test the genes of this GWAS trait.")]
Direction = Annotated[Literal["increase", "decrease"] | None, Option(help="Keep the trait's genes of one direction.")]
_ADJUSTED = "record_size,age,sex"


@commands.command()
def cohort(
    cohort: Annotated[str, Argument(help=COHORT_HELP)],
    versus: Versus = None,
    type: NodeType = None,
    score: Annotated[
        Literal["effect", "z", "value"] | None, Option(help="What to order by.  [default: effect]")
    ] = None,
    statistics: Annotated[bool, Option(help="Whether to compare at all.")] = True,
    adjust: Adjust = _ADJUSTED,
    without_defining: WithoutDefining = False,
    intervals: Annotated[bool, Option("--intervals", help="Give each rank a bootstrap interval.")] = False,
    genes: GeneList = None,
    trait: Trait = None,
    direction: Direction = None,
    count: Annotated[bool, Option("--count", help="Only count and describe its patients.")] = False,
    explain: Annotated[str | None, Option(metavar="NODE", help="Say why this node scores as it does.")] = None,
    paths: Annotated[int, Option(min=0, help="With --explain, paths per entry point.")] = DEFAULT_PATHS_EACH,
    direct: Direct = True,
    exclude: Exclude = None,
    known: Known = None,
    limit: Annotated[int | None, Option(min=0, help="How many items to show.")] = None,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The nodes that mark any group of patients. Each has an effect size and a false discovery rate."""
    opened, definition = built(workspace), cohort_from(cohort)
    shared: dict[str, Any] = {
        "versus": versus and cohort_from(versus),
        "without_defining": without_defining,
        "offset": offset,
    }
    result: Result
    if (count and (versus or explain)) or ((count or explain) and (genes or trait or intervals)):
        raise BadParameter("--count takes one cohort alone, and --explain no gene set or intervals.")
    if count:
        result = opened.count_cohort(definition)
    elif explain:
        shared |= {"paths": paths, "direct": direct, "exclude": exclude or ()}
        result = opened.explain_cohort(
            definition, explain, limit=DEFAULT_CARRIERS if limit is None else limit, **shared
        )
    else:
        result = opened.cohort(
            definition,
            type=type,
            score=score,
            statistics=statistics,
            adjust=adjust,
            intervals=intervals,
            gene_set=_gene_set(genes, trait, direction),
            known=known,
            limit=DEFAULT_LIMIT if limit is None else limit,
            **shared,
        )
    show(result, format)


@commands.command()
def trend(
    variable: Annotated[str, Argument(help="A measurement's code or name, `age`, `record_size`, or JSON.")],
    bounds: Annotated[str | None, Option(help="Where each group but the first starts, as in 18,24.5,29.6.")] = None,
    quantiles: Annotated[int | None, Option(help="Or this many groups of one size.  [default: 4]")] = None,
    cohort: Within = None,
    type: NodeType = None,
    score: Annotated[Literal["effect", "slope"], Option(help="What to order by.")] = "effect",
    adjust: Adjust = _ADJUSTED,
    without_defining: WithoutDefining = False,
    follow: Annotated[list[str] | None, Option(help="Also show this node. Repeatable.")] = None,
    genes: GeneList = None,
    trait: Trait = None,
    direction: Direction = None,
    limit: Limit = DEFAULT_LIMIT,
    offset: Offset = 0,
    format: Format = "table",
    workspace: WorkspaceFolder = HERE,
) -> None:
    """The nodes that rise with a measurement, such as BMI."""
    try:
        edges = None if bounds is None else [float(each) for each in bounds.replace(",", " ").split()]
    except ValueError:
        raise BadParameter("write numbers with commas, as in 18,24.5,29.6.", param_hint="--bounds") from None
    result = built(workspace).trend(
        cohort_from(variable),
        cohort=cohort and cohort_from(cohort),
        bounds=edges,
        quantiles=quantiles,
        type=type,
        score=score,
        adjust=adjust,
        without_defining=without_defining,
        follow=follow or (),
        gene_set=_gene_set(genes, trait, direction),
        limit=limit,
        offset=offset,
    )
    show(result, format)


@commands.command()
def signatures(
    output: Annotated[Path, Option("--output", "-o", help="A Parquet file.")] = Path("signatures.parquet"),
    type: Annotated[list[str] | None, Option(help="A node type. Repeatable.  [default: Gene]")] = None,
    cohort: Within = None,
    index: Annotated[str | None, Option(help="A date; or a cohort, for each person's first date in it.")] = None,
    gap: Annotated[int, Option(min=0, help="Also leave out this many days before the index date.")] = 0,
    workspace: WorkspaceFolder = HERE,
) -> None:
    """Write each patient's own vector, as features for prediction."""
    within, dated = cohort and cohort_from(cohort), index and cohort_from(index)
    opened = built(workspace)
    say(str(opened.signatures(output, type=type or ["Gene"], cohort=within, index=dated, gap=gap, progress=Bars())))


def _gene_set(genes: str | None, trait: str | None, direction: str | None) -> dict[str, object] | None:
    from psev.app.cohorts.arguments import genes_in

    given = {"genes": genes and genes_in(genes), "trait": trait, "direction": direction}
    return {name: value for name, value in given.items() if value is not None} or None
