import { useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { NamedCopyField } from "../../ui/CopyField";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Columns, Hint, Row } from "../../ui/Layout";
import { Confirmation } from "../../ui/Notice";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { Confirm } from "../shell/Confirm";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { LinkCard } from "./LinkCard";

function editable(provider: Schemas["Provider"] | null) {
  const { label = "", issuer = "", client_id = "", required = false } = provider ?? {};
  return { label, issuer, client_id, required };
}

export default function SettingsScreen() {
  const { t } = useTranslation("sign-on");
  const { email } = useMe();
  const { provider, redirect_uri, unlinked } = useSuspenseQuery({
    queryKey: ["sign-on"],
    queryFn: () => unwrap(api.GET("/api/v1/sign-on")),
  }).data;
  const [fields, bind, form] = useFields({ ...editable(provider), client_secret: "" });
  const save = useChange(async () => {
    // A colleague may have required it since this form was opened.
    const now = (await unwrap(api.GET("/api/v1/sign-on"))).provider;
    const body = { ...editable(now), ...form.changes() };
    return unwrap(api.PUT("/api/v1/sign-on", { body }));
  }, form.reset);
  return (
    <Page title={t("title")} subtitle={t("about")}>
      <Card title={t("provider")}>
        <NamedCopyField label={t("redirect")} value={redirect_uri} />
        <Form onSubmit={() => save.mutate()}>
          <TextField
            {...bind("issuer")}
            label={t("issuer")}
            hint={provider ? t("issuerHint") : undefined}
            type="url"
            maxLength={2000}
            isRequired
          />
          <Columns>
            <TextField
              {...bind("client_id")}
              label={t("clientId")}
              maxLength={1000}
              autoComplete="off"
              isRequired
            />
            <TextField
              {...bind("client_secret")}
              label={t("secret")}
              hint={provider ? t("secretHint") : undefined}
              type="password"
              autoComplete="new-password"
              maxLength={1000}
            />
          </Columns>
          <TextField
            {...bind("label")}
            label={t("label")}
            hint={t("labelHint")}
            maxLength={120}
            isRequired
          />
          {provider && (
            <Switch
              label={t("require")}
              hint={t("requireHint", { unlinked, email: provider.password_kept_by ?? email })}
              isSelected={fields.required}
              onChange={bind("required").onChange}
            />
          )}
          <ErrorNotice error={save.error} namespace="sign-on" />
          {save.isSuccess && !form.isEdited && <Confirmation>{t("saved")}</Confirmation>}
          <Row>
            <Button type="submit" variant="primary" isPending={save.isPending}>
              {t("common:save")}
            </Button>
          </Row>
        </Form>
      </Card>
      <UnsavedGuard when={form.isEdited} />
      <LinkCard />
      {provider && (
        <>
          <Hint>{t("others")}</Hint>
          <Row>
            <Confirm
              label={t("remove")}
              namespace="sign-on"
              action={() => unwrap(api.DELETE("/api/v1/sign-on"))}
            >
              {t("removeText")}
            </Confirm>
          </Row>
        </>
      )}
    </Page>
  );
}
