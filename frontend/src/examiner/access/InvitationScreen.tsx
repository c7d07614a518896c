import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { signOut } from "../../api/signIn";
import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { useFields } from "../../ui/useFields";
import { publicApi } from "../api";
import type { Purpose } from "../areas";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useLanguage } from "../shell/language";
import { PurposesField } from "../shell/purposes";
import { FixedEmailField, NameField, NewPasswordFields } from "./AccountFields";
import { AccountLink, type OpenedLink } from "./AccountLink";
import { enter } from "./entry";

export default function InvitationScreen() {
  const { t } = useTranslation("account");
  return <AccountLink title={t("invitation.title")}>{(link) => <Join {...link} />}</AccountLink>;
}

function Join({ email, organisation, token }: OpenedLink) {
  const { t } = useTranslation("account");
  const language = useLanguage();
  const navigate = useNavigate();
  const [fields, bind] = useFields({ name: "", password: "" });
  const [purposes, setPurposes] = useState<Purpose[]>([]);
  const accept = useMutation({
    mutationFn() {
      const body = { ...fields, name: fields.name.trim() || null, language, token };
      return unwrap(publicApi.POST("/api/v1/auth/invitation", { body }));
    },
    async onSuccess(tokens) {
      if (purposes.length > 0) {
        const headers = { Authorization: `Bearer ${tokens.access_token}` };
        // The link is spent by now. If this fails, they still get in, with the whole menu.
        await publicApi.PATCH("/api/v1/me", { body: { purposes }, headers }).catch(() => undefined);
      }
      await navigate({ to: "/", replace: true });
      signOut(); // The administrator may have opened the link in their own browser.
      enter(email, tokens);
    },
  });

  return (
    <Form onSubmit={() => accept.isPending || accept.mutate()}>
      <p>{t("invitation.intro", { organisation })}</p>
      <FixedEmailField email={email} />
      <NameField {...bind("name")} />
      <NewPasswordFields {...bind("password")} />
      <PurposesField value={purposes} onChange={setPurposes} />
      <ErrorNotice error={accept.error} namespace="account" />
      <Button type="submit" variant="primary" isPending={accept.isPending}>
        {t("invitation.submit")}
      </Button>
    </Form>
  );
}
