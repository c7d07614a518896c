import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { useResultWords } from "../../../instruments/quiz/result/words";
import { Hint } from "../../../ui/Layout";
import { Badge } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { api } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { Paged } from "../../shell/Paged";
import { nameOf } from "../records";
import styles from "./ByPupil.module.css";

const PAGE_SIZE = 50;
const TONES = {
  running: "note",
  completed: "success",
  stopped: "caution",
  none: undefined,
} as const;

interface Props {
  classId: string;
  results: Schemas["ClassResults"];
}

export function ByPupil({ classId, results: { assignment, pupils } }: Props) {
  const { t } = useTranslation(["classes", "quiz"]);
  const words = useResultWords();

  function standing(line: Schemas["PupilResult"]) {
    const { pupil, counted, in_progress, retake_allowed, attempts } = line;
    const status = counted?.status ?? (in_progress ? "running" : "none");
    const path = { class_id: classId, assignment_id: assignment.id, pupil_id: pupil.id };
    const address = "/api/v1/classes/{class_id}/assignments/{assignment_id}/retakes/{pupil_id}";
    return (
      <>
        <Badge tone={TONES[status]}>{t(`results.status.${status}`)}</Badge>
        {counted && attempts > 1 && (
          <Hint>{t("results.attempt", { number: counted.number, attempts })}</Hint>
        )}
        {in_progress && status !== "running" && <Hint>{t("results.status.running")}</Hint>}
        {line.credited_seconds > 0 && (
          <Hint>{t("results.credited", { minutes: Math.ceil(line.credited_seconds / 60) })}</Hint>
        )}
        {retake_allowed && <Hint>{t("results.retakeAllowed")}</Hint>}
        {assignment.mode === "exam" && attempts > 0 && !in_progress && !retake_allowed && (
          <Confirm
            label={t("results.retake")}
            subject={nameOf(pupil)}
            variant="quiet"
            namespace="classes"
            action={() => unwrap(api.PUT(address, { params: { path } }))}
          >
            {t("results.retakeText")}
          </Confirm>
        )}
      </>
    );
  }

  function scores(result: Schemas["QuizSummary"], percent: number) {
    const { knowledge, topics_to_study } = result;
    return [
      <>
        <strong>{t("results.percent", { share: percent / 100 })}</strong>
        {result.passed !== null && <Hint>{words.verdict(result)}</Hint>}
      </>,
      knowledge ? (
        <>
          {t("quiz:mastery.count", knowledge)}
          {knowledge.low < knowledge.high && <Hint>{`${knowledge.low} – ${knowledge.high}`}</Hint>}
        </>
      ) : (
        <>
          {t(`quiz:levels.${result.level}`)}
          {result.level_low !== result.level_high && <Hint>{words.levelRange(result)}</Hint>}
        </>
      ),
      t("quiz:outOf", { part: result.points, whole: result.points_possible }),
      (knowledge?.skills_to_learn.length ? knowledge.skills_to_learn : topics_to_study).join("; "),
    ];
  }

  function row(line: Schemas["PupilResult"]) {
    const { pupil, counted, result } = line;
    const name = nameOf(pupil);
    return [
      <span className={styles.name}>
        {counted ? <Link to={`/sessions/${counted.session_id}/report`}>{name}</Link> : name}
      </span>,
      ...(result ? scores(result, line.expected_percent ?? 0) : ["–", "–", "–", ""]),
      standing(line),
    ];
  }

  const columns = [
    t("results.pupil"),
    t("results.expected"),
    t("quiz:level"),
    t("quiz:result.points"),
    t("quiz:result.toStudy"),
    t("results.state"),
  ].map((title) => ({ title }));
  return (
    <>
      <Paged entries={pupils} size={PAGE_SIZE}>
        {(page) => <Table caption={t("pupils.title")} columns={columns} rows={page.map(row)} />}
      </Paged>
      <Hint>{t("results.pupilHint")}</Hint>
    </>
  );
}
