"""Runs each step and says what came of it. A function's docstring is its step's help."""

from typing import TYPE_CHECKING

from groundsight.cli.status import Exit, status_of
from groundsight.core.errors import InputError
from groundsight.core.files import spare_inputs
from groundsight.settings import rag, rag_index, rag_pipeline

if TYPE_CHECKING:
    from groundsight.rag.index.indexing import Indexed
    from groundsight.rag.pipeline import Finished


def run(settings: rag_pipeline.PipelineSettings) -> Exit:
    """Index, write queries, retrieve, answer and score, from one settings file."""
    from groundsight.cli.rag import printing, tables
    from groundsight.rag.analysis import analyse
    from groundsight.rag.pipeline import open_pipeline
    from groundsight.report.html import write_html
    from groundsight.report.terminal import print_summary

    with open_pipeline(settings, [settings]) as pipeline:
        finished = pipeline.run(settings, settings.out)
    write_html(finished.run)
    analyses = analyse(finished.run, settings.by, None)
    for suffix in (".md", ".json"):
        tables.write_tables(analyses, settings.out / f"analysis{suffix}")
    if pipeline.indexed:
        printing.print_indexed(pipeline.indexed)
    for name, outcome in finished.steps.items():
        printing.print_outcome(outcome, with_errors=name == "answer")
    tables.print_tables(analyses)
    printing.say("")
    print_summary(finished.run, details=True)
    return _worst([finished], pipeline.indexed)


def index(settings: rag_index.IndexSettings) -> Exit:
    """Make a corpus searchable by its words and its pictures."""
    from groundsight.cli.rag.printing import print_indexed
    from groundsight.rag.index.indexing import build_index

    print_indexed(indexed := build_index(settings))
    return _worst([], indexed)


def queries(settings: rag.QueriesSettings) -> Exit:
    """Have a model write search queries from each question and its picture."""
    from groundsight.cli.rag.printing import print_outcome
    from groundsight.rag.querying import estimate_queries, write_queries
    from groundsight.report.terminal import print_estimate

    if settings.dry_run:
        print_estimate(estimate_queries(settings))
        return Exit.DONE
    return print_outcome(write_queries(settings))


def retrieve(settings: rag.RetrieveSettings) -> Exit:
    """Find each question's evidence, as records or as a TREC run."""
    from groundsight.cli.rag.printing import print_outcome
    from groundsight.rag import retrieving

    return print_outcome(retrieving.retrieve(settings))


def answer(settings: rag.AnswerSettings) -> Exit:
    """Have a model answer each question from its evidence, with citations."""
    from groundsight.cli.rag.printing import print_outcome
    from groundsight.rag import answering
    from groundsight.report.terminal import print_estimate

    if settings.dry_run:
        print_estimate(answering.estimate_answers(settings))
        return Exit.DONE
    return print_outcome(answering.answer(settings))


def analyse(settings: rag_pipeline.AnalyseSettings) -> Exit:
    """Break a run's scores down by domain and by modality."""
    from groundsight.cli.rag import tables
    from groundsight.rag import analysis
    from groundsight.run.storage.folder import Run, inputs_of

    if settings.run is None:
        raise InputError("name a run folder")
    inner = settings.run / "run"
    finished = Run(inner if inner.is_dir() else settings.run)
    if (
        settings.out
        and settings.out.exists()
        and settings.out.resolve().parent == finished.path.resolve()
    ):
        raise InputError(f"this would write over the run's {settings.out.name}; change --out")
    spare_inputs([settings.out], inputs_of(finished))
    analyses = analysis.analyse(finished, settings.by, settings.metrics)
    if not analyses:
        raise InputError(
            f"{settings.run} has neither tags nor evidence to break its scores down by"
        )
    tables.print_tables(analyses)
    if settings.out:
        tables.write_tables(analyses, settings.out)
    return Exit.DONE


def sweep(settings: rag_pipeline.SweepSettings) -> Exit:
    """Do `run` under each combination of some settings, into one table."""
    from groundsight.cli.rag import printing, tables
    from groundsight.rag import sweeping
    from groundsight.report.html import write_html

    swept = sweeping.sweep(settings)
    for finished in swept.finished:
        write_html(finished.run)
    for suffix in (".md", ".json"):
        tables.write_tables([swept.table], settings.out / f"sweep{suffix}")
    if swept.indexed:
        printing.print_indexed(swept.indexed)
    tables.print_tables([swept.table])
    printing.print_swept(swept, settings.out / "sweep.md")
    return _worst(swept.finished, swept.indexed)


def build(settings: rag.BuildSettings) -> Exit:
    """Make a model-labelled test set from long answers, or from the corpus alone."""
    from groundsight.cli.rag.printing import print_built
    from groundsight.rag.building import building

    return print_built(building.build(settings))


def prepare(settings: rag.PrepareSettings) -> Exit:
    """Write MAVIS's data as records and a corpus."""
    from groundsight.cli.rag.printing import print_prepared
    from groundsight.rag.mavis import preparing

    print_prepared(settings.out, *preparing.prepare(settings))
    return Exit.DONE


def _worst(finished: "list[Finished]", indexed: "Indexed | None") -> Exit:
    statuses = {status_of(each.run) for each in finished}
    if Exit.GATE_FAILED in statuses:
        return Exit.GATE_FAILED
    skipped = indexed and any(item.is_error for item in indexed.skipped)
    has_errors = skipped or Exit.RECORD_ERRORS in statuses or any(it.failed for it in finished)
    return Exit.RECORD_ERRORS if has_errors else Exit.DONE
