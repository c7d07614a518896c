import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { Link, useLocation, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { publicApi } from "../api";
import type { Purpose } from "../areas";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useLanguage } from "../shell/language";
import { PurposesField } from "../shell/purposes";
import { EmailField, NameField, NewPasswordFields } from "./AccountFields";
import { Entrance } from "./Entrance";
import { enter, setupStatus } from "./entry";

export default function SetupScreen() {
  const { t } = useTranslation("access");
  const { needed } = useSuspenseQuery(setupStatus).data;
  const token = new URLSearchParams(useLocation().hash).get("token");

  if (!needed) {
    return (
      <Entrance title={t("setup.doneTitle")} intro={t("errors.setup_done")}>
        <Link to="/" className={buttonClass({ variant: "primary" })}>
          {t("signIn.submit")}
        </Link>
      </Entrance>
    );
  }
  return (
    <Entrance title={t("setup.title")} intro={t("setup.intro")}>
      {token ? <SetupForm token={token} /> : <Notice>{t("setup.openLink")}</Notice>}
    </Entrance>
  );
}

function SetupForm({ token }: { token: string }) {
  const { t } = useTranslation("access");
  const language = useLanguage();
  const navigate = useNavigate();
  const [fields, bind] = useFields({ organisation: "", name: "", email: "", password: "" });
  const [purposes, setPurposes] = useState<Purpose[]>([]);
  const create = useMutation({
    mutationFn() {
      const body = { ...fields, name: fields.name.trim() || null, language, purposes, token };
      return unwrap(publicApi.POST("/api/v1/setup", { body }));
    },
    onSuccess(tokens) {
      void navigate({ to: "/", replace: true });
      enter(fields.email.trim(), tokens);
    },
  });

  return (
    <Form onSubmit={() => create.isPending || create.mutate()}>
      <TextField
        {...bind("organisation")}
        label={t("setup.organisation")}
        autoComplete="organization"
        maxLength={120}
        isRequired
      />
      <NameField {...bind("name")} />
      <EmailField {...bind("email")} own />
      <NewPasswordFields {...bind("password")} />
      <PurposesField value={purposes} onChange={setPurposes} />
      <ErrorNotice error={create.error} namespace="access" />
      <Button type="submit" variant="primary" isPending={create.isPending}>
        {t("setup.submit")}
      </Button>
    </Form>
  );
}
