import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Card, Hint, Row } from "../../ui/Layout";
import { Confirmation } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { CurrentPasswordField, NewPasswordFields } from "../access/AccountFields";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { Page } from "../shell/Page";
import { LinkCard } from "../sign-on/LinkCard";
import { TwoSteps } from "./TwoSteps";

export default function AccountScreen() {
  const { t } = useTranslation("account");
  const { email, idle_minutes } = useMe();
  const [state, setState] = useState<"changing" | "changed">();
  return (
    <Page title={t("title")} subtitle={email}>
      <Card title={t("common:password")}>
        <p>{t("password.intro")}</p>
        {state === "changed" && <Confirmation>{t("password.done")}</Confirmation>}
        <Row>
          <Button onPress={() => setState("changing")}>{t("password.change")}</Button>
        </Row>
        {state === "changing" && (
          <PasswordDialog onDone={() => setState("changed")} onClose={() => setState(undefined)} />
        )}
      </Card>
      <TwoSteps />
      <LinkCard />
      <p>
        <Link to="/menu">{t("shell:purposes.save")}</Link>
      </p>

      {idle_minutes > 0 && <Hint>{t("idle", { count: idle_minutes })}</Hint>}
    </Page>
  );
}

function PasswordDialog({ onDone, onClose }: { onDone: () => void; onClose: () => void }) {
  const { t } = useTranslation("account");
  const [body, bind] = useFields({ current_password: "", password: "" });
  const save = useChange(() => unwrap(api.POST("/api/v1/me/password", { body })), onDone);
  return (
    <FormDialog
      title={t("password.change")}
      change={save}
      namespace="account"
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <CurrentPasswordField {...bind("current_password")} autoFocus />
      <NewPasswordFields {...bind("password")} label={t("password.new")} />
    </FormDialog>
  );
}
