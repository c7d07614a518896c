import { useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { NotForReaders } from "../access/readers";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import styles from "./Calibration.module.css";
import {
  about,
  type Calibration,
  type Review,
  subjectId,
  subjectsQuery,
  useMayPublish,
} from "./records";

const TONES = { note: "note", caution: "caution", invalid: "danger" } as const;

interface Props {
  calibration: Calibration;
  review: Review;
}

export function Verdict({ calibration, review }: Props) {
  const { t } = useTranslation("calibration");
  const { fit, findings, item_findings } = review;
  const concerns = calibration.outcome?.concerns ?? [];
  const isUnusable = !calibration.outcome?.can_be_published;
  const gains = !findings.some(({ code }) => code === "no_improvement");
  // A concern says the same more strongly.
  const told = findings.filter(
    ({ code }) =>
      code !== "not_converged" &&
      !(code === "no_improvement" && concerns.includes("worse_on_held_out")),
  );
  const doubts = concerns.filter((concern) => concern !== "items_miskeyed");

  return (
    <Card title={t("verdict.title")}>
      <p>
        {t("verdict.basis", {
          people: t("people", { count: fit.people }),
          answers: t("answers", { count: fit.answers }),
        })}
      </p>
      {isUnusable && <Notice tone="danger">{t("verdict.unusable")}</Notice>}
      {!isUnusable && gains && doubts.length === 0 && (
        <Notice tone="success">{t("verdict.better", { people: review.replay?.people })}</Notice>
      )}
      <Concerns calibration={calibration} />
      {told.map(({ code, severity, values }, at) => (
        <Notice key={at} tone={TONES[severity ?? "caution"]}>
          {t(`findings.${code}`, { replace: values })}
        </Notice>
      ))}
      {item_findings.length > 0 && (
        <ul className={styles.findings}>
          {item_findings.map(({ code, count, unlisted, labels }) => (
            <li key={code}>
              {t("verdict.items", { finding: t(`flags.${code}`), count })}
              {unlisted.length > 0 && (
                <Hint>{`${t(`findings.${code}`)} ${t("verdict.suchAs", { ids: unlisted.map((id) => (labels?.[id] ? `“${labels[id]}”` : id)).join(", ") })}`}</Hint>
              )}
            </li>
          ))}
        </ul>
      )}
      {!isUnusable && <Publishing calibration={calibration} />}
    </Card>
  );
}

function Concerns({ calibration }: Pick<Props, "calibration">) {
  const { t } = useTranslation("calibration");
  return calibration.outcome?.concerns.map((concern) => (
    <Notice key={concern} tone="caution">
      {t(`concerns.${concern}`)}
    </Notice>
  ));
}

function Publishing({ calibration }: Pick<Props, "calibration">) {
  const { t } = useTranslation("calibration");
  const mayPublish = useMayPublish(calibration);
  const [isAsking, setAsking] = useState(false);
  const inUse = useSuspenseQuery(subjectsQuery).data.find(
    (subject) => subjectId(subject) === subjectId(calibration),
  )?.version;
  const hasConcerns = Boolean(calibration.outcome?.concerns.length);
  const publish = useChange(
    () =>
      unwrap(
        api.POST("/api/v1/calibrations/{calibration_id}/publish", {
          ...about(calibration.id),
          body: { accept_concerns: hasConcerns },
        }),
      ),
    () => setAsking(false),
  );

  if (!inUse) return <Hint>{t("errors.unknown_instrument")}</Hint>;
  if (inUse.calibration?.id === calibration.id) {
    return <Confirmation>{t("publish.inUse", { number: inUse.number })}</Confirmation>;
  }
  if (!mayPublish)
    return (
      <NotForReaders>
        <Hint>{t("publish.adminsOnly")}</Hint>
      </NotForReaders>
    );
  return (
    <>
      <Row>
        <Button variant={hasConcerns ? "secondary" : "primary"} onPress={() => setAsking(true)}>
          {t("publish.open")}
        </Button>
      </Row>
      {isAsking && (
        <FormDialog
          title={t("publish.title", { number: inUse.number + 1 })}
          change={publish}
          namespace="calibration"
          submitLabel={t(hasConcerns ? "publish.anyway" : "publish.confirm")}
          isDestructive={hasConcerns}
          onSubmit={() => publish.mutate()}
          onClose={() => setAsking(false)}
        >
          <Concerns calibration={calibration} />
          {inUse.number !== calibration.base_version && (
            <Notice>
              {t("publish.movedOn", { then: calibration.base_version, now: inUse.number })}
            </Notice>
          )}
          <p>{t("publish.effect")}</p>
          {calibration.form === null && <p>{t("publish.quizEffect")}</p>}
        </FormDialog>
      )}
    </>
  );
}
