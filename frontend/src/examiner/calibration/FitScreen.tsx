import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { VisuallyHidden } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { NotForReaders } from "../access/readers";
import { useMe } from "../access/useMe";
import { Progress } from "../../ui/Progress";
import { api, useChange } from "../api";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { FitCard, KindsCard, LeftOut, ReplayCard } from "./Figures";
import { Items } from "./Items";
import { isMixture } from "./mixture";
import {
  about,
  type Calibration,
  calibrationQuery,
  isUnfinished,
  reviewQuery,
  subjectPath,
} from "./records";
import { useSubjectTitle } from "./texts";
import { Verdict } from "./Verdict";

export default function FitScreen({ id }: { id: string }) {
  const { t } = useTranslation("calibration");
  const { dayAndTime } = useDates();
  const calibration = useSuspenseQuery(calibrationQuery(id)).data;
  const subject = useSubjectTitle([calibration])(calibration);
  return (
    <Page
      title={t("fitTitle", { subject })}
      subtitle={t("fitSubtitle", {
        when: dayAndTime(calibration.created_at),
        number: calibration.base_version,
      })}
      back={{ to: subjectPath(calibration), label: subject }}
    >
      <VisuallyHidden role="status">{t(`status.${calibration.status}`)}</VisuallyHidden>
      {isUnfinished(calibration) ? (
        <Running calibration={calibration} />
      ) : calibration.outcome ? (
        <Result calibration={calibration} />
      ) : (
        <NoResult calibration={calibration} />
      )}
    </Page>
  );
}

interface Props {
  calibration: Calibration;
}

function Running({ calibration: { id, phase, progress, created_by } }: Props) {
  const { t } = useTranslation("calibration");
  const me = useMe();
  const cancel = useChange(() =>
    unwrap(api.POST("/api/v1/calibrations/{calibration_id}/cancel", about(id))),
  );
  return (
    <Card>
      <Progress label={t(`phases.${phase ?? "queued"}`)} share={progress} />
      <Hint>{t("mayLeave")}</Hint>
      <ErrorNotice error={cancel.error} namespace="calibration" />
      {(me.role === "admin" || me.id === created_by) && (
        <NotForReaders>
          <Row>
            <Button isPending={cancel.isPending} onPress={() => cancel.mutate()}>
              {t("cancelFit")}
            </Button>
          </Row>
        </NotForReaders>
      )}
    </Card>
  );
}

function NoResult({ calibration }: Props) {
  const { t } = useTranslation("calibration");
  const { error, sessions, tally } = calibration;
  const fallback = sessions ? "failures.other" : "failures.file";
  return (
    <Card>
      {error ? (
        <Notice tone="danger">
          {t([`failures.${error.code}`, fallback], { detail: error.detail })}
        </Notice>
      ) : (
        <Notice>{t("wasCancelled")}</Notice>
      )}
      {tally && <LeftOut tally={tally} />}
      <p>{t("nothingChanged")}</p>
      <NotForReaders>
        <Row>
          <Link to={subjectPath(calibration)} className={buttonClass({ variant: "primary" })}>
            {t("again")}
          </Link>
        </Row>
      </NotForReaders>
    </Card>
  );
}

function Result({ calibration }: Props) {
  const review = useSuspenseQuery(reviewQuery(calibration.id)).data;
  return (
    <>
      <Verdict calibration={calibration} review={review} />
      {review.replay && <ReplayCard replay={review.replay} />}
      {isMixture(review) && <KindsCard population={review.population} />}
      <Items review={review} />
      <FitCard review={review} tally={calibration.tally} />
    </>
  );
}
