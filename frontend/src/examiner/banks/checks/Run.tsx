import { useTranslation } from "react-i18next";

import { ApiError, type Schemas } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Row } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { Progress } from "../../../ui/Progress";
import { useIsReader } from "../../access/readers";
import { useChange } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";

type Check = Pick<Schemas["Simulation"], "status" | "progress" | "error">;

const POLL_MS = 600;

const isRunning = (check?: Check) => check?.status === "queued" || check?.status === "running";
export const whileRunning = ({ state }: { state: { data?: Check } }) =>
  isRunning(state.data) && POLL_MS;

interface Props {
  check: Check;
  label: string;
  start: { isPending: boolean; error: Error | null };
  cancel: () => Promise<unknown>;
}

/** The foot of the form that starts a run. */
export function Run({ check, label, start, cancel }: Props) {
  const { t } = useTranslation("banks");
  const cancelling = useChange(cancel);
  const failure = check.error && new ApiError(422, check.error);
  return (
    <>
      <ErrorNotice error={start.error ?? cancelling.error ?? failure} namespace="banks" />
      {isRunning(check) && <Progress label={t("checks.running")} share={check.progress ?? 0} />}
      <Row>
        {isRunning(check) ? (
          <Button key="cancel" onPress={() => cancelling.mutate()}>
            {t("common:cancel")}
          </Button>
        ) : (
          <Button type="submit" variant="primary" isPending={start.isPending}>
            {label}
          </Button>
        )}
      </Row>
    </>
  );
}

/** A reader gets no form, so their screen would be blank. */
export function NotRun({ check }: { check: { result?: unknown } }) {
  const { t } = useTranslation("banks");
  return useIsReader() && !check.result && <Notice>{t("checks.notRun")}</Notice>;
}
