import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { depart } from "../../api/departures";
import { Button } from "../../ui/Button";
import { Card, Row } from "../../ui/Layout";
import { CurrentPasswordField } from "../access/AccountFields";
import { useMe } from "../access/useMe";
import { api } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { WANTED_KEY } from "./SignOnButton";

export function LinkCard() {
  const { t } = useTranslation("sign-on");
  const { sign_on, signs_on } = useMe();
  const [current_password, setPassword] = useState<string>();
  const link = useMutation({
    mutationFn: (body: { current_password: string }) =>
      unwrap(api.POST("/api/v1/me/sign-on", { body })),
    onSuccess(departure) {
      sessionStorage.setItem(WANTED_KEY, location.pathname);
      depart(departure);
    },
  });
  if (!sign_on) return null;
  return (
    <Card title={t("own.title")}>
      <p>{t(signs_on ? "own.linked" : "own.unlinked", { label: sign_on.label })}</p>
      {!signs_on && (
        <Row>
          <Button onPress={() => setPassword("")}>{t("own.link")}</Button>
        </Row>
      )}
      {current_password !== undefined && (
        <FormDialog
          title={t("own.link")}
          change={link}
          namespace="account"
          submitLabel={t("own.go")}
          onSubmit={() => link.mutate({ current_password })}
          onClose={() => setPassword(undefined)}
        >
          <CurrentPasswordField value={current_password} onChange={setPassword} autoFocus />
        </FormDialog>
      )}
    </Card>
  );
}
