"""How many builds' time `psev evaluate` takes on NHDS, with every model and experiment."""

from benchmarks.common import nhds_workspace, peak_gib, timed
from psev import Workspace


def main(workspace: Workspace) -> None:
    """The workspace is built, so the timed build loads nothing and compiles nothing."""
    build, _ = timed(workspace.build)
    evaluate, result = timed(workspace.evaluate)
    print(f"psev build    {build:6.1f} s")
    print(f"psev evaluate {evaluate:6.1f} s, or {evaluate / build:.1f} builds, for {len(result.rows()):,} figures")
    print(f"Peak memory of the process: {peak_gib():.2f} GiB", *result.remarks(), sep="\n")


if __name__ == "__main__":
    with nhds_workspace() as built:
        main(built)
