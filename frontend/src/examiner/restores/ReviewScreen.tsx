import { useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Form } from "../../ui/Form";
import { Card, Row } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { Confirmation, Notice } from "../../ui/Notice";
import { api, useChange } from "../api";
import { useDates } from "../shell/dates";
import { FormDialog } from "../shell/FormDialog";
import { Page } from "../shell/Page";
import { reviewQuery } from "./records";

/** Each is put right on its usual screen. */
const CHECKS = {
  people: "/test-takers",
  studies: "/studies",
  users: "/users",
  keys: "/api-keys",
  connections: "/webhooks",
  classes: "/classes",
  retention: "/retention",
};

export default function ReviewScreen() {
  const { t } = useTranslation("restores");
  const { hold } = useSuspenseQuery(reviewQuery).data;
  return (
    <Page title={t("title")}>
      {hold ? <Review hold={hold} /> : <Confirmation>{t("inUse")}</Confirmation>}
    </Page>
  );
}

function Review({ hold }: { hold: Schemas["RestoreHold"] }) {
  const { t } = useTranslation("restores");
  const { dayAndTime } = useDates();
  const [links, setLinks] = useState<"keep" | "end" | null>(null);
  const [isAsking, setAsking] = useState(false);
  const finish = useChange(() =>
    unwrap(api.PUT("/api/v1/restore-review", { body: { keep_links: links === "keep" } })),
  );
  const times = { known: dayAndTime(hold.known_until), restored: dayAndTime(hold.restored_at) };

  return (
    <>
      <Notice tone="caution">{t("about", times)}</Notice>
      <Card title={t("checksTitle")}>
        <List label={t("checksTitle")}>
          {Object.entries(CHECKS).map(([name, path]) => (
            <ListRow
              key={name}
              title={<Link to={path}>{t(`checks.${name}.title`)}</Link>}
              detail={t(`checks.${name}.task`)}
            />
          ))}
        </List>
      </Card>
      <Card title={t("linksTitle")}>
        <Form onSubmit={() => setAsking(true)}>
          <Choices
            label={t("links.question")}
            requiredMessage={t("links.required")}
            value={links}
            onChange={setLinks}
            choices={(["end", "keep"] as const).map((value) => ({
              value,
              label: t(`links.${value}`),
              description: t(`links.${value}Means`),
            }))}
          />
          <Row>
            <Button type="submit" variant="primary">
              {t("finish")}
            </Button>
          </Row>
        </Form>
      </Card>
      {isAsking && (
        <FormDialog
          title={t("finish")}
          change={finish}
          namespace="restores"
          submitLabel={t("confirm")}
          onSubmit={() => finish.mutate()}
          onClose={() => setAsking(false)}
        >
          <p>{t("confirmation", times)}</p>
          <p>{t(`links.${links}Means`)}</p>
        </FormDialog>
      )}
    </>
  );
}
