from pathlib import Path
from typing import Annotated, Any

from exactchain.cli import _options as options
from exactchain.cli._declaration import option, switch
from exactchain.cli._output import OutputWithPlot


def atlas(
    family: options.FamilySource,
    out: Annotated[Path, option("--out", "DIR", "The atlas's folder. A run there resumes.")],
    targets: Annotated[
        list[str] | None, option("--target", "GRAMMAR", "Only this target. Repeatable.")
    ] = None,
    learner: options.LearnerName = "tla",
    distribution: options.DistributionSource = None,
    outside: options.Outside = "drop",
    noise: options.Noise = "0",
    criterion: options.Criterion = "language",
    values: options.Set = None,
    only: options.Only = None,
    confidence: Annotated[
        str | None, option("--confidence", "P", "Also give the sample complexity, at P.")
    ] = None,
    digits: options.Digits = None,
    each_start: Annotated[
        bool, switch("--each-start", "Also save the values from each start.")
    ] = False,
    workers: Annotated[
        int | None, option("--workers", "N", "Processes; by default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, option("--scheduler", "ADDRESS", "Run on this Dask cluster.")
    ] = None,
    *,
    output: OutputWithPlot,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Analyse every target of a family from every start.

    DIR/summary.csv gets a row for each target, and --plot draws a heat map.

    \b
    Example:
      exactchain atlas gibson-wexler --out atlas
    """
    from exactchain.atlas._making import make_atlas
    from exactchain.formats.families._family_files import load_family

    choices: dict[str, Any] = {"criterion": criterion, "outside": outside}
    result = make_atlas(
        load_family(family, encoding=encoding),
        out,
        learner=learner,
        noise=noise,
        distribution=options.distribution_of(distribution, encoding),
        values=options.set_values(values),
        targets=targets,
        only=only,
        confidence=confidence,
        digits=digits,
        each_start=each_start,
        workers=workers,
        scheduler=scheduler,
        **choices,
    )
    output.write(result)
