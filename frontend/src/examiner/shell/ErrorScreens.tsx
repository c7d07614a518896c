import { Link } from "@tanstack/react-router";
import { CloudOff, Compass, Lock, type LucideIcon } from "lucide-react";
import { useTranslation } from "react-i18next";

import { ApiError } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { useErrorText } from "./ErrorNotice";
import { Page } from "./Page";

export function ErrorScreen({ error }: { error: unknown }) {
  const { t } = useTranslation("shell");
  const describe = useErrorText();
  if (error instanceof ApiError) {
    // A screen's own request is invalid only when the id in its address is malformed.
    if (error.status === 404 || error.code === "invalid_request") return <NotFoundScreen />;
    if (error.status === 403) return <ForbiddenScreen />;
  }
  return (
    <Page title={t("failed")}>
      <EmptyState Icon={CloudOff} text={describe(error)}>
        {/* A reload also fetches the new files after an upgrade of the server. */}
        <Button variant="primary" onPress={() => location.reload()}>
          {t("retry")}
        </Button>
      </EmptyState>
    </Page>
  );
}

export function NotFoundScreen() {
  const { t } = useTranslation("shell");
  return <DeadEnd Icon={Compass} title={t("notFound")} text={t("errors.not_found")} />;
}

export function ForbiddenScreen() {
  const { t } = useTranslation("shell");
  return <DeadEnd Icon={Lock} title={t("forbidden")} text={t("errors.forbidden")} />;
}

function DeadEnd({ title, ...state }: { Icon: LucideIcon; title: string; text: string }) {
  const { t } = useTranslation("shell");
  return (
    <Page title={title}>
      <EmptyState {...state}>
        <Link to="/test-takers" className={buttonClass({ variant: "primary" })}>
          {t("home")}
        </Link>
      </EmptyState>
    </Page>
  );
}
