import { useNavigate } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Form } from "../../ui/Form";
import { useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { Page } from "../shell/Page";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { useDescription } from "./fields";

interface Props {
  title: string;
  /** Undefined until there is something to save. */
  save: ((described: { name: string; source: string }) => Promise<unknown>) | undefined;
  children: ReactNode;
}

/** What the forms for new norms and retest data share. */
export function NewRecord({ title, save, children }: Props) {
  const { t } = useTranslation("norms");
  const navigate = useNavigate();
  const [described, description] = useDescription();
  const [hasTyped, setTyped] = useState(false);
  const change = useChange(
    async () => save?.(described),
    () => void navigate({ to: "/norms" }),
  );
  return (
    <Page title={title} back={{ to: "/norms", label: t("title") }}>
      <Form onType={() => setTyped(true)} onSubmit={() => save && change.mutate()}>
        {children}
        {description}
        <ErrorNotice error={change.error} namespace="norms" />
        <Button
          type="submit"
          variant="primary"
          size="large"
          isDisabled={!save}
          isPending={change.isPending}
        >
          {t("common:save")}
        </Button>
      </Form>
      <UnsavedGuard when={hasTyped && !change.isPending && !change.isSuccess} />
    </Page>
  );
}
