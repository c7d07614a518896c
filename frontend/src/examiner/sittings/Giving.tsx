import { useMutation, useQueryClient } from "@tanstack/react-query";
import { House, QrCode, Tablet } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Columns, Hint, Row } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { ShareLink } from "../../ui/ShareLink";
import { handOverTo } from "../sessions/handOver";
import { LOOPBACK } from "../sessions/LinkDialog";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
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

function LinkDialog({ id, at_home, onClose, ...first }: Given & { onClose: () => void }) {
  const { t } = useTranslation(["sittings", "sessions"]);
  const { day } = useDates();
  const replace = useMutation({ mutationFn: () => linkTo(id, { at_home, revoke_earlier: true }) });
  const { link, expires_at } = replace.data ?? first.link;
  return (
    <Dialog title={at_home ? t("give.home") : t("sessions:link.title")} onClose={onClose}>
      <p>{at_home ? t("give.homeIntro") : t("sessions:link.intro")}</p>
      {LOOPBACK.test(new URL(link).hostname) && (
        <Notice tone="caution">{t("sessions:link.local")}</Notice>
      )}
      <ShareLink key={link} link={link} />
      <Hint>{t("give.validity", { until: day(expires_at) })}</Hint>
      {replace.isSuccess && <Confirmation>{t("sessions:link.replaced")}</Confirmation>}
      <ErrorNotice error={replace.error} namespace="sittings" />
      <DialogActions>
        <Button variant="quiet" isPending={replace.isPending} onPress={() => replace.mutate()}>
          {t("sessions:link.replace")}
        </Button>
        <Button variant="primary" onPress={onClose}>
          {at_home ? t("common:close") : t("give.toConsole")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
