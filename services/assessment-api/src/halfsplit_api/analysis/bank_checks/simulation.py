"""The job that gives a draft to simulated people."""

from halfsplit_api.access.auth.callers import on_behalf_of
from halfsplit_api.analysis.bank_checks import runs
from halfsplit_api.analysis.bank_checks.schemas import NewSimulation, Simulation
from halfsplit_api.base.clients.jobs import run_job
from halfsplit_api.base.heavy import in_bulk
from halfsplit_api.base.jobs.running import Attempt
from halfsplit_api.catalogue.banks import drafts, publishing
from halfsplit_engine.contract.instruments.quiz.bank import QuizContent
from halfsplit_engine.contract.instruments.quiz.design import SimulationResult
from halfsplit_engine.contract.jobs import JobProgress, Part

RUNS = runs.Runs("simulate", Simulation, SimulationResult)


def _part(content: QuizContent) -> Part:
    return Part("definition", content.definition("draft").stored())


async def work(job: Attempt) -> None:
    def on_progress(progress: JobProgress) -> None:
        job.progress = progress.done

    context, terms = job.context, job.terms(runs.Terms)
    wanted = NewSimulation(**terms.request)
    actor = await on_behalf_of(context, job.row["created_by"])
    parts = [Part("crowd", wanted.crowd.model_dump_json().encode())]
    async with drafts.turn(context, terms.bank_id):
        for settings in [None, wanted.compare] if wanted.compare else [None]:
            content = await publishing.next_content(context, actor, terms.bank_id, settings)
            parts.append(await in_bulk(_part, content))
    await runs.store(job, (await run_job(context.engine, "simulate", parts, on_progress))["result"])
