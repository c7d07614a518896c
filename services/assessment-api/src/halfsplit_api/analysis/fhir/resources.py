"""One session's resources. The codes are our own: no LOINC code stands for these instruments."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from halfsplit_engine.contract.base import JsonObject, Span
from halfsplit_engine.contract.instruments.questionnaire.results import (
    ItemRecord,
    QuestionnaireResult,
)
from halfsplit_engine.contract.scores import MainScore
from halfsplit_reporting.schemas import Report, ReportRequest

_HL7 = "http://terminology.hl7.org/CodeSystem"
_SURVEY = [{"coding": [{"system": f"{_HL7}/observation-category", "code": "survey"}]}]
_UNUSABLE = {"coding": [{"system": f"{_HL7}/data-absent-reason", "code": "error"}]}


def concept(system: str, code: str, text: str | None = None) -> JsonObject:
    return {"coding": [{"system": f"urn:halfsplit:{system}", "code": code}], "text": text or code}


def resource(kind: str, key: str, **fields: Any) -> JsonObject:
    """Its id and identifier are the same each time, so that a receiver can replace its copy."""
    identifier = {"system": f"urn:halfsplit:{kind}", "value": key}
    return {
        "resourceType": kind,
        "id": str(uuid5(NAMESPACE_URL, f"urn:halfsplit:{kind}:{key}")),
        "identifier": identifier if kind == "QuestionnaireResponse" else [identifier],
        **{name: value for name, value in fields.items() if value not in (None, "", [])},
    }


def address(of: JsonObject) -> str:
    return f"urn:uuid:{of['id']}"


def reference(to: JsonObject) -> JsonObject:
    return {"reference": address(to)}


@dataclass(frozen=True)
class _Score:
    code: str
    name: str | None
    value: float | None
    unit: str
    standard_error: float | None
    interval: Span | None
    scale: str | None = None

    @classmethod
    def main(cls, score: MainScore) -> "_Score":
        figures = score.standard_error, score.interval, score.scale
        return cls(score.measure, None, score.value, score.measure, *figures)

    def stated(self) -> JsonObject:
        def quantity(value: float | None) -> JsonObject:
            return {"value": value, "unit": self.unit}

        parts: dict[str, JsonObject] = {}
        if self.interval:
            low, high = map(quantity, self.interval)
            parts["interval-95"] = {"valueRange": {"low": low, "high": high}}
        if self.standard_error is not None:
            parts["standard-error"] = {"valueQuantity": quantity(self.standard_error)}
        if self.scale:
            parts["scale"] = {"valueString": self.scale}
        components = [{"code": concept("part", code), **it} for code, it in parts.items()]
        return {"valueQuantity": quantity(self.value), "component": components}


def _answers(record: ItemRecord) -> list[JsonObject]:
    def coded(code: str) -> str:
        return " ".join(code.split())

    if record.status != "answered" or not (record.raw or record.ticked):
        return []
    if record.kind == "checklist":
        return [{"valueCoding": {"code": coded(code)}} for code in record.ticked]
    raw = record.raw or ""
    match record.kind:
        case "number" | "slider":
            return [{"valueDecimal": float(raw)}]
        case "date":
            return [{"valueDate": raw}]
        case "free_text":
            return [{"valueString": raw}]
    shown = {"display": record.answer} if record.answer else {}
    return [{"valueCoding": {"code": coded(raw), **shown}}]


@dataclass(frozen=True)
class Findings:
    request: ReportRequest
    report: Report
    instrument: str
    patient: JsonObject

    @property
    def when(self) -> JsonObject:
        session = self.request.session
        ends = {"start": session.started_at, "end": session.ended_at}
        return {name: at.isoformat() for name, at in ends.items() if at}

    @property
    def validity(self) -> str:
        severities = {flag.severity for flag in self.report.flags}
        if "invalid" in severities:
            return "invalid"
        if self.report.partial:
            return "incomplete"
        return "caution" if "caution" in severities else "no-concern"

    def _observation(self, code: str, name: str, **value: Any) -> JsonObject:
        session, status = self.request.session, "amended" if self.report.revision > 1 else "final"
        return resource(
            "Observation",
            f"{session.id}/{code}",
            status=status if session.ended_at else "preliminary",
            category=_SURVEY,
            code=concept("score", f"{self.instrument}/{code}", f"{self.report.title}: {name}"),
            subject=reference(self.patient),
            effectivePeriod=self.when,
            method=session.informant and concept("informant", session.informant),
            **value,
        )

    @property
    def _questionnaire(self) -> QuestionnaireResult | None:
        is_one = self.request.session.instrument == "questionnaire"
        return QuestionnaireResult.model_validate(self.request.outcome.result) if is_one else None

    def _scores(self) -> Iterator[tuple[_Score, bool]]:
        """Each with whether it is a finding."""
        outcome, answered = self.request.outcome, self._questionnaire
        for score in (outcome.score, outcome.speed):
            # Unless it is a T-score, a questionnaire's main score is one of the scales below.
            if score and (answered is None or score.measure == "t_score"):
                yield _Score.main(score), score.usable
        for number, it in enumerate(answered.scales if answered else [], 1):
            figures = it.value, it.method, it.standard_error, it.interval
            yield _Score(f"scale-{number}", it.name, *figures), it.value is not None

    def observations(self) -> list[JsonObject]:
        """A score that is no finding has no value, since a record would chart it like any other."""
        blocks = [block for section in self.report.sections for block in section.blocks]
        notes = [{"text": it} for it in dict.fromkeys(b.flag.text for b in blocks if b.flag)]
        validity = concept("validity", self.validity)
        found = [
            self._observation("validity", "validity", valueCodeableConcept=validity, note=notes)
        ]
        is_sound = self.validity in ("caution", "no-concern")
        for score, is_usable in self._scores():
            stated = score.stated() if is_usable and is_sound else {"dataAbsentReason": _UNUSABLE}
            name = score.name or score.code
            found.append(self._observation(score.code, name, **stated, note=notes))
        return found

    def responses(self) -> list[JsonObject]:
        """Only a questionnaire's. A test's items and answers would give away its key."""
        if (answered := self._questionnaire) is None:
            return []
        session = self.request.session
        items = [
            {"linkId": it.id, **({"text": it.text} if it.text.strip() else {}), "answer": answers}
            for it in answered.records
            if (answers := _answers(it))
        ]
        status = {"running": "in-progress"}.get(session.status, session.status)
        by = {"display": session.informant} if session.informant else reference(self.patient)
        fields = {"subject": reference(self.patient), "source": by, "item": items}
        return [
            resource(
                "QuestionnaireResponse",
                session.id,
                status=status,
                questionnaire=f"urn:halfsplit:{self.instrument}",
                authored=(session.ended_at or session.started_at).isoformat(),
                **fields,
            )
        ]
