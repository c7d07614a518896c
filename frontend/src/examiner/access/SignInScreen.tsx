import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, unwrap } from "../../api/client";
import { HOME } from "../../tablet/addresses";
import { isInUse } from "../../tablet/inUse";
import { Button, buttonClass } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Hint } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { publicApi } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { SignOnButton } from "../sign-on/SignOnButton";
import { CodeField } from "./AccountFields";
import { Entrance } from "./Entrance";
import { enter, lastEmail, setupStatus } from "./entry";
import { wasSignedOutIdle } from "./idleness";

const asksForCode = (error: unknown) => error instanceof ApiError && error.code === "otp_required";

export function SignInScreen() {
  const { t } = useTranslation("access");
  const setup = useQuery(setupStatus);
  const providers = useQuery({
    queryKey: ["sign-on-choices"],
    queryFn: () => unwrap(publicApi.GET("/api/v1/auth/sign-on")),
  }).data;
  const [fields, bind] = useFields({ username: lastEmail(), password: "", otp: "" });
  const [codeAskedOf, setCodeAskedOf] = useState<string>();
  const needsCode = codeAskedOf === fields.username;
  const signIn = useMutation({
    mutationFn: () =>
      unwrap(
        publicApi.POST("/api/v1/auth/token", {
          body: { ...fields, otp: needsCode ? fields.otp : "" },
          headers: { "Content-Type": "application/x-www-form-urlencoded" },
        }),
      ),
    onSuccess: (tokens) => enter(fields.username, tokens),
    onError: (error) => asksForCode(error) && setCodeAskedOf(fields.username),
  });

  return (
    <Entrance title={t("signIn.title")}>
      {setup.data?.needed && <Notice>{t("setup.openLink")}</Notice>}
      {wasSignedOutIdle() && <Notice>{t("signIn.idled")}</Notice>}
      {isInUse() && (
        <a href={HOME} className={buttonClass()}>
          {t("signIn.offline")}
        </a>
      )}
      {providers?.map(({ id, label }) => (
        <SignOnButton key={id} provider_id={id} label={label} />
      ))}
      <Form onSubmit={() => signIn.isPending || signIn.mutate()}>
        <TextField
          {...bind("username")}
          label={t("common:email")}
          inputMode="email"
          autoComplete="username"
          autoFocus={!lastEmail()}
          maxLength={254}
          isRequired
        />
        <TextField
          {...bind("password")}
          label={t("common:password")}
          type="password"
          autoComplete="current-password"
          autoFocus={Boolean(lastEmail())}
          isRequired
        />
        {/* Not required, since an administrator may have turned the second step off meanwhile. */}
        {needsCode && <CodeField {...bind("otp")} takesRecoveryCode isRequired={false} autoFocus />}
        {asksForCode(signIn.error) ? (
          <Notice role="status">{t("code.needed")}</Notice>
        ) : (
          <ErrorNotice error={signIn.error} namespace="access" />
        )}
        <Button type="submit" variant="primary" isPending={signIn.isPending}>
          {t("signIn.submit")}
        </Button>
        <Hint>{t("signIn.hint")}</Hint>
      </Form>
    </Entrance>
  );
}
