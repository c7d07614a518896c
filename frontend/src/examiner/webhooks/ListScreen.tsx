import { Link } from "@tanstack/react-router";
import { Webhook } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { Checkboxes } from "../../ui/Checkboxes";
import { EmptyState } from "../../ui/EmptyState";
import { TextField } from "../../ui/Field";
import { List, ListRow } from "../../ui/List";
import { Badge } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { AddButton } from "../shell/AddButton";
import { Confirm } from "../shell/Confirm";
import { FormDialog } from "../shell/FormDialog";
import { Page } from "../shell/Page";
import { SecretDialog } from "../shell/SecretDialog";
import { useWebhooks } from "./records";

const EVENTS: Schemas["NewWebhook"]["events"] = [
  "session.completed",
  "session.stopped",
  "session.rescored",
  "report.signed",
  "person.erased",
];

export default function ListScreen() {
  const { t } = useTranslation("webhooks");
  const [isAdding, setAdding] = useState(false);
  const webhooks = useWebhooks();
  const add = <AddButton label={t("add")} onPress={() => setAdding(true)} />;
  return (
    <Page title={t("title")} actions={webhooks.length > 0 && add}>
      {webhooks.length === 0 ? (
        <EmptyState Icon={Webhook} text={t("about")}>
          {add}
        </EmptyState>
      ) : (
        <List label={t("title")}>
          {webhooks.map(({ id, url, events, waiting, failed }) => (
            <ListRow
              key={id}
              title={url}
              badge={Boolean(failed) && <Badge tone="danger">{t("failed", { failed })}</Badge>}
              detail={[
                ...events.map((event) => t(`events.${event}`)),
                ...(waiting ? [t("waiting", { waiting })] : []),
              ].join(" · ")}
              actions={
                <>
                  <Link
                    to={`/webhooks/${id}`}
                    className={buttonClass()}
                    aria-label={`${t("deliveries")}: ${url}`}
                  >
                    {t("deliveries")}
                  </Link>
                  <Confirm
                    label={t("delete")}
                    subject={new URL(url).host}
                    namespace="webhooks"
                    action={() =>
                      unwrap(
                        api.DELETE("/api/v1/webhooks/{webhook_id}", {
                          params: { path: { webhook_id: id } },
                        }),
                      )
                    }
                  >
                    {t("deleteText")}
                  </Confirm>
                </>
              }
            />
          ))}
        </List>
      )}
      {isAdding && <NewWebhookDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}

function NewWebhookDialog({ onClose }: { onClose: () => void }) {
  const { t } = useTranslation("webhooks");
  const [body, bind] = useFields({ url: "", events: EVENTS });
  const add = useChange(() => unwrap(api.POST("/api/v1/webhooks", { body })));
  if (add.isSuccess) {
    const texts = { warning: t("shownOnce"), label: t("secret"), done: t("stored") };
    return <SecretDialog title={t("add")} secret={add.data.secret} {...texts} onClose={onClose} />;
  }
  return (
    <FormDialog
      title={t("add")}
      change={add}
      namespace="webhooks"
      onSubmit={() => add.mutate()}
      onClose={onClose}
    >
      <TextField
        {...bind("url")}
        label={t("url")}
        type="url"
        maxLength={2000}
        isRequired
        autoFocus
      />
      <Checkboxes
        {...bind("events")}
        label={t("when")}
        choices={EVENTS.map((value) => ({ value, label: t(`events.${value}`) }))}
        needsOne
      />
    </FormDialog>
  );
}
