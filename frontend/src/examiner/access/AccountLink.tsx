import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { buttonClass } from "../../ui/Button";
import { Loading } from "../../ui/Loading";
import { publicApi } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { SignOnButton } from "../sign-on/SignOnButton";
import { Entrance } from "./Entrance";

export type OpenedLink = Schemas["LinkPreview"] & { token: string };

interface Props {
  title: string;
  children: (link: OpenedLink) => ReactNode;
}

/** Checks the one-time link in the address before its holder types anything. */
export function AccountLink({ title, children }: Props) {
  const { t } = useTranslation("account");
  const token = new URLSearchParams(useLocation().hash).get("token") ?? "";
  const { data, error } = useQuery({
    queryKey: ["account-link", token],
    queryFn: () => unwrap(publicApi.POST("/api/v1/auth/link-preview", { body: { token } })),
    staleTime: Infinity,
  });
  return (
    <Entrance title={title}>
      {data?.sign_on && <SignOnButton token={token} label={data.sign_on.label} />}
      {data && !data.sign_on?.required && children({ ...data, token })}
      {!data && !error && <Loading />}
      {!data && error && (
        <>
          <ErrorNotice error={error} namespace="account" />
          <Link to="/" className={buttonClass()}>
            {t("link.signIn")}
          </Link>
        </>
      )}
    </Entrance>
  );
}
