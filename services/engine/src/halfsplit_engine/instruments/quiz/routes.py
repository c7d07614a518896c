"""Checks of a bank that need the engine's mathematics."""

from fastapi import APIRouter

from halfsplit_engine.contract.instruments.quiz.design import (
    BlueprintReport,
    BlueprintRequest,
    Paper,
    PaperRequest,
)
from halfsplit_engine.contract.instruments.quiz.knowledge import StructureReport, StructureRequest
from halfsplit_engine.instruments.quiz import makeup, papers
from halfsplit_engine.instruments.quiz.structure import BadStructure, question_space

ROUTER = APIRouter(prefix="/quiz", max_body_size=96 * 2**20)  # a whole version


@ROUTER.post("/check-structure")
def check_structure(request: StructureRequest) -> StructureReport:
    """What keeps these questions from being given as a knowledge space."""
    try:
        question_space(request.questions, range(len(request.questions)))
    except BadStructure as refusal:
        return StructureReport(problems=refusal.problems)
    return StructureReport(problems=[])


@ROUTER.post("/check-blueprint")
def check_blueprint(request: BlueprintRequest) -> BlueprintReport:
    return makeup.check_blueprint(request)


@ROUTER.post("/draw-paper")
def draw_paper(request: PaperRequest) -> Paper:
    return papers.draw_paper(request)
