import { useMutation, useQueryClient } from "@tanstack/react-query";
import { House, QrCode, Tablet } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Columns, Hint, Row } from "../../ui/Layout";
import { handOverTo } from "../sessions/handOver";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { RevocableLinkDialog } from "../shell/links";
import { linkTo } from "./records";

interface Given {
  id: string;
  at_home: boolean;
  link: Schemas["SittingLink"];
}

/** `ready` stores whatever must be stored first, and gives the sitting's id. */
export function useGiving(ready: () => Promise<string>) {
  const queries = useQueryClient();
  return useMutation({
    async mutationFn(way: string | undefined): Promise<Given> {
      const id = await ready();
      const at_home = way === "home";
      const link = await linkTo(id, { at_home });
      void queries.invalidateQueries({ refetchType: "none" });
      if (way === "here") await handOverTo(link.link);
      return { id, at_home, link };
    },
  });
}

interface Props {
  giving: ReturnType<typeof useGiving>;
  onShown: (id: string) => void;
  /** One more button. */
  children?: ReactNode;
}

/** The submit buttons of a form, whose `value` goes to `giving`. */
export function GivingButtons({ giving, onShown, children }: Props) {
  const { t } = useTranslation(["sittings", "sessions"]);
  const way = (value: string) => ({
    type: "submit" as const,
    value,
    isPending: giving.isPending && giving.variables === value,
  });
  return (
    <>
      <ErrorNotice error={giving.error} namespace="sittings" />
      <Columns>
        <Button {...way("here")} variant="primary" size="large">
          <Tablet />
          {t("sessions:start.here")}
        </Button>
        <Button {...way("elsewhere")} size="large">
          <QrCode />
          {t("sessions:start.elsewhere")}
        </Button>
      </Columns>
      <Row>
        <Button {...way("home")}>
          <House />
          {t("give.home")}
        </Button>
        {children}
      </Row>
      <Hint>{t("sessions:handOver")}</Hint>
      {giving.data && giving.variables !== "here" && (
        <LinkDialog {...giving.data} onClose={() => onShown(giving.data.id)} />
      )}
    </>
  );
}

function LinkDialog({ id, at_home, link, onClose }: Given & { onClose: () => void }) {
  const { t } = useTranslation(["sittings", "sessions"]);
  const { day } = useDates();
  return (
    <RevocableLinkDialog
      title={at_home ? t("give.home") : t("sessions:link.title")}
      intro={at_home ? t("give.homeIntro") : t("sessions:link.intro")}
      first={link}
      replace={() => linkTo(id, { at_home, revoke_earlier: true })}
      validity={({ expires_at }) => t("give.validity", { until: day(expires_at) })}
      namespace="sittings"
      closeLabel={at_home ? undefined : t("give.toConsole")}
      onClose={onClose}
    />
  );
}
