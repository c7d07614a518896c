import { useMutation } from "@tanstack/react-query";
import { LogIn } from "lucide-react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { depart } from "../../api/departures";
import { Button } from "../../ui/Button";
import { publicApi } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useLanguage } from "../shell/language";

/** The screen that sign-in took the place of, such as the report of a test that has just ended. */
export const WANTED_KEY = "halfsplit.wanted";

export function SignOnButton({
  label,
  ...start
}: { label: string } & Omit<Schemas["SignOnStart"], "language">) {
  const { t } = useTranslation("access");
  const body = { ...start, language: useLanguage() };
  const begin = useMutation({
    mutationFn: () => unwrap(publicApi.POST("/api/v1/auth/sign-on", { body })),
    onSuccess(departure) {
      sessionStorage.setItem(WANTED_KEY, start.token ? "/" : location.pathname);
      depart(departure);
    },
  });
  return (
    <>
      <Button isPending={begin.isPending} onPress={() => begin.mutate()}>
        <LogIn />
        {t("signOn", { label })}
      </Button>
      <ErrorNotice error={begin.error} namespace="access" />
    </>
  );
}
