import { type ReactNode, useCallback } from "react";
import { useTranslation } from "react-i18next";

import { ApiError } from "../../../api/client";
import type { Ticket } from "../../../runner/session/ticket";
import { Button } from "../../../ui/Button";
import { Stack } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Notice } from "../../../ui/Notice";
import { useLoaded } from "../../../ui/useLoaded";
import { readResult } from "../sessionApi";
import { Result } from "./Result";
import styles from "./Result.module.css";

interface Props {
  ticket: Ticket;
  tooLate: boolean;
  children: ReactNode;
}

/** Read from the server, so that it is there after a reload, or if time ran out meanwhile. */
export default function Ending({ ticket, tooLate, children }: Props) {
  const { t } = useTranslation(["quiz", "runner"]);
  const { data, error, reload } = useLoaded(useCallback(() => readResult(ticket), [ticket]));
  return (
    <div className={styles.ending}>
      <Stack>
        {tooLate && <Notice role="status">{t("runner:too_late")}</Notice>}
        {data ? (
          <Result result={data} isInClass={Boolean(ticket.pupil)} />
        ) : error instanceof ApiError && error.code === "marks_held" ? (
          <>
            <h1>{t("result.over")}</h1>
            <Notice tone="success">{t("result.marksHeld")}</Notice>
          </>
        ) : error ? (
          <>
            <Notice role="alert">{t("result.unavailable")}</Notice>
            <Button onPress={reload}>{t("retry")}</Button>
          </>
        ) : (
          <Loading />
        )}
        {children}
      </Stack>
    </div>
  );
}
