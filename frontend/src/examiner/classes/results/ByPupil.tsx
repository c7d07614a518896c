import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { useResultWords } from "../../../instruments/quiz/result/words";
import { Button } from "../../../ui/Button";
import { Hint } from "../../../ui/Layout";
import { Table } from "../../../ui/Table";
import { NotForReaders } from "../../access/readers";
import { api } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { useDates } from "../../shell/dates";
import { Paged } from "../../shell/Paged";
import { nameOf, type Place, wallTime } from "../records";
import styles from "./results.module.css";
import { OverrideDialog } from "./OverrideDialog";
import { Standing } from "./Standing";

const PAGE_SIZE = 50;

type Line = Schemas["PupilResult"];

interface Props {
  place: Place;
  results: Schemas["ClassResults"];
}

export function ByPupil({ place, results: { assignment, pupils } }: Props) {
  const { t } = useTranslation(["classes", "quiz"]);
  const words = useResultWords();
  const { dayAndTime } = useDates();
  const [marking, setMarking] = useState<Line>();

  function standing(line: Line) {
    const { counted, in_progress, retake_allowed, attempts, allowance } = line;
    const remarks = [
      counted && attempts > 1 && t("results.attempt", { number: counted.number, attempts }),
      in_progress && line.standing !== "running" && t("results.status.running"),
      line.result?.unreached && t("results.unreached", { number: line.result.unreached }),
      line.credited_seconds > 0 &&
        t("results.credited", { minutes: Math.ceil(line.credited_seconds / 60) }),
      retake_allowed && t("results.retakeAllowed"),
      allowance.opens_at && t("terms.from", { when: dayAndTime(wallTime(allowance.opens_at)) }),
      allowance.closes_at && t("terms.until", { when: dayAndTime(wallTime(allowance.closes_at)) }),
      allowance.extra_attempts && t("results.extraAttempts", { number: allowance.extra_attempts }),
      line.read_aloud && t("allow.readAloud"),
    ];
    return (
      <>
        <Standing place={place} line={line} />
        {remarks.filter(Boolean).map((remark, at) => (
          <Hint key={at}>{remark}</Hint>
        ))}
      </>
    );
  }

  function actions(line: Line) {
    const { pupil, attempts, in_progress, retake_allowed } = line;
    const path = { ...place, pupil_id: pupil.id };
    const address = "/api/v1/classes/{class_id}/assignments/{assignment_id}/retakes/{pupil_id}";
    const isLimited = assignment.mode === "exam" || assignment.attempts;
    return (
      <div className={styles.actions}>
        <NotForReaders>
          <Button
            variant="quiet"
            aria-label={`${t("override.title")}: ${nameOf(pupil)}`}
            onPress={() => setMarking(line)}
          >
            {t("override.title")}
          </Button>
        </NotForReaders>
        {isLimited && attempts > 0 && !in_progress && !retake_allowed && (
          <Confirm
            label={t("results.retake")}
            subject={nameOf(pupil)}
            variant="quiet"
            namespace="classes"
            action={() => unwrap(api.PUT(address, { params: { path } }))}
          >
            {t("results.retakeText")}{" "}
            {assignment.mode === "exam" && assignment.answers_released && t("results.keysAreOut")}
          </Confirm>
        )}
      </div>
    );
  }

  function shownMark({ mark }: Line) {
    if (!mark) return "–";
    return (
      <>
        <strong>{words.percent(mark.percent)}</strong>
        {mark.passed != null && <Hint>{words.verdict(mark)}</Hint>}
        {mark.reason && <Hint>{t("override.set")}</Hint>}
      </>
    );
  }

  function scores(result: Schemas["QuizSummary"]) {
    const { knowledge, topics_to_study } = result;
    const toStudy = knowledge?.skills_to_learn.length ? knowledge.skills_to_learn : topics_to_study;
    return [
      <>
        {knowledge ? (
          <>
            {t("quiz:mastery.count", knowledge)}
            {knowledge.low < knowledge.high && (
              <Hint>{`${knowledge.low} – ${knowledge.high}`}</Hint>
            )}
          </>
        ) : (
          <>
            {t(`quiz:levels.${result.level}`)}
            {result.level_low !== result.level_high && <Hint>{words.levelRange(result)}</Hint>}
          </>
        )}
      </>,
      <span className={styles.unbroken}>
        {t("quiz:outOf", { part: result.points, whole: result.points_possible })}
      </span>,
      <span className={styles.topics}>{toStudy.join("; ")}</span>,
    ];
  }

  function row(line: Line) {
    const { pupil, counted, result } = line;
    const name = nameOf(pupil);
    return [
      <span className={styles.name}>
        {counted ? <Link to={`/sessions/${counted.session_id}/report`}>{name}</Link> : name}
      </span>,
      shownMark(line),
      ...(result?.answered ? scores(result) : ["–", "–", ""]),
      standing(line),
      actions(line),
    ];
  }

  const columns = [
    t("results.pupil"),
    t("results.mark"),
    t("quiz:level"),
    t("quiz:result.points"),
    t("quiz:result.toStudy"),
    t("results.state"),
    "",
  ].map((title) => ({ title }));
  return (
    <>
      <Paged entries={pupils} size={PAGE_SIZE}>
        {(page) => (
          <Table
            caption={t("pupils.title")}
            keepsFirstColumn
            columns={columns}
            rows={page.map(row)}
          />
        )}
      </Paged>
      <Hint>{t(assignment.policy === "fixed" ? "results.fixedHint" : "results.pupilHint")}</Hint>
      {marking && (
        <OverrideDialog place={place} line={marking} onClose={() => setMarking(undefined)} />
      )}
    </>
  );
}
