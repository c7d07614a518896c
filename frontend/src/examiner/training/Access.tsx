import { useMutation } from "@tanstack/react-query";
import { QrCode, Tablet } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Columns, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api, useChange } from "../api";
import { handOver } from "../sessions/handOver";
import { Confirm } from "../shell/Confirm";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { RevocableLinkDialog } from "../shell/links";

const NAMESPACE = "training-plans";
const ROUTE = "/api/v1/training-plans/{plan_id}";

/** The ways to train, and to put an end to it. */
export function Access({ plan }: { plan: Schemas["TrainingPlanDetail"] }) {
  const { t } = useTranslation(["training-plans", "sessions"]);
  const { day } = useDates();
  const params = { path: { plan_id: plan.id } };
  const getLink = (revoke_earlier: boolean) =>
    unwrap(api.POST(`${ROUTE}/link`, { params, body: { revoke_earlier } }));
  const setClosed = (closed: boolean) => unwrap(api.PATCH(ROUTE, { params, body: { closed } }));
  const link = useMutation({ mutationFn: () => getLink(false) });

  const reopen = useChange(() => setClosed(false));
  const here = useMutation({
    async mutationFn() {
      const ticket = await unwrap(api.POST(`${ROUTE}/sessions`, { params }));
      await handOver(ticket, ticket.token);
    },
  });

  if (plan.closed_at) {
    return (
      <Card title={t("closed")}>
        <p>{t("access.isClosed")}</p>
        <Row>
          <Button isPending={reopen.isPending} onPress={() => reopen.mutate()}>
            {t("access.reopen")}
          </Button>
        </Row>
        <ErrorNotice error={reopen.error} />
      </Card>
    );
  }
  if (!plan.standing.items.some(({ standing }) => standing === "ready")) {
    return <Notice tone="success">{t("errors.plan_finished")}</Notice>;
  }
  return (
    <Card>
      <Columns>
        <Button variant="primary" isPending={link.isPending} onPress={() => link.mutate()}>
          <QrCode />
          {t("access.link")}
        </Button>
        <Button isPending={here.isPending} onPress={() => here.mutate()}>
          <Tablet />
          {t("access.here")}
        </Button>
        <Confirm label={t("access.close")} namespace={NAMESPACE} action={() => setClosed(true)}>
          {t("access.closeEffect")}
        </Confirm>
      </Columns>
      <ErrorNotice error={link.error ?? here.error} namespace={NAMESPACE} />
      <Hint>{t("sessions:handOver")}</Hint>
      {link.data && (
        <RevocableLinkDialog
          title={t("access.link")}
          first={link.data}
          replace={() => getLink(true)}
          validity={({ expires_at }) => t("access.linkIntro", { day: day(expires_at) })}
          namespace={NAMESPACE}
          onClose={link.reset}
        />
      )}
    </Card>
  );
}
