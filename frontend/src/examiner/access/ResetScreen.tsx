import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { signOut } from "../../api/signIn";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { Confirmation } from "../../ui/Notice";
import { publicApi } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FixedEmailField, NewPasswordFields } from "./AccountFields";
import { AccountLink, type OpenedLink } from "./AccountLink";
import { rememberEmail } from "./entry";

export default function ResetScreen() {
  const { t } = useTranslation("account");
  return <AccountLink title={t("reset.title")}>{(link) => <Reset {...link} />}</AccountLink>;
}

function Reset({ email, token }: OpenedLink) {
  const { t } = useTranslation("account");
  const navigate = useNavigate();
  const [password, setPassword] = useState("");
  const reset = useMutation({
    mutationFn: () => unwrap(publicApi.POST("/api/v1/auth/reset", { body: { token, password } })),
  });

  async function goToSignIn() {
    rememberEmail(email);
    await navigate({ to: "/", replace: true });
    signOut();
  }

  if (reset.isSuccess) {
    return (
      <>
        <Confirmation>{t("password.done")}</Confirmation>
        <Button variant="primary" autoFocus onPress={() => void goToSignIn()}>
          {t("link.signIn")}
        </Button>
      </>
    );
  }
  return (
    <Form onSubmit={() => reset.isPending || reset.mutate()}>
      <FixedEmailField email={email} />
      <NewPasswordFields value={password} onChange={setPassword} label={t("password.new")} />
      <ErrorNotice error={reset.error} namespace="account" />
      <Button type="submit" variant="primary" isPending={reset.isPending}>
        {t("common:save")}
      </Button>
    </Form>
  );
}
