"""`hea-design explain`."""

from typing import Annotated

import typer

from hea_design.alloys import Alloy, Condition
from hea_design.cli import run_options as run
from hea_design.cli.output import Output
from hea_design.errors import InputError
from hea_design.reporting.text.explain import explain_text


def explain(
    formula: Annotated[str, typer.Argument(help="An alloy, such as CoCrNi.", show_default=False)],
    route: Annotated[
        str, typer.Option(help="The process, as in 'roll 90% > anneal 650C 1h'.")
    ] = "as-cast",
    replace: Annotated[
        str | None,
        typer.Option(
            metavar="ELEMENT", help="The element that gives way; else all do in proportion."
        ),
    ] = None,
    test: run.TestOption = "tension",
    test_temp: run.TestTempOption = 25.0,
    model: run.ModelOption = "default",
    evidence: run.EvidenceOption = None,
    seed: run.SeedOption = 0,
    format: run.FormatOption = None,
    output: run.OutputOption = None,
    force: run.ForceOption = False,
) -> None:
    """Show where an alloy's strength comes from, and what each element and setting does to it."""
    out = Output(format, output, force, run.files_of(model, evidence))
    alloy, condition = Alloy(formula, route), Condition(test, test_temp)
    if replace is not None and replace not in alloy.composition:
        raise InputError(f"--replace is {replace!r}: choose one of {', '.join(alloy.composition)}")
    surrogate = run.load_model(model, evidence)

    from hea_design.design.explain.explanation import explain as explain_alloy

    out.send(
        explain_alloy(alloy, replace, test, condition.test_temp_c, surrogate), table=explain_text
    )
