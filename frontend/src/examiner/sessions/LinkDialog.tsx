import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Hint } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { ShareLink } from "../../ui/ShareLink";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { issueToken } from "./records";

interface Props {
  sessionId: string;
  access: Schemas["SessionToken"];
  hasBegun?: boolean;
  closeLabel: string;
  onClose: () => void;
}

export const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/;

export function LinkDialog({ sessionId, access, hasBegun, closeLabel, onClose }: Props) {
  const { t } = useTranslation("sessions");
  const { dayAndTime } = useDates();
  const replace = useMutation({
    mutationFn: () => issueToken(sessionId, { revoke_earlier: true }),
  });
  const { link, start_by, expires_at } = replace.data ?? access;

  return (
    <Dialog title={t("link.title")} onClose={onClose}>
      <p>{t("link.intro")}</p>
      {LOOPBACK.test(new URL(link).hostname) && <Notice tone="caution">{t("link.local")}</Notice>}
      <ShareLink key={link} link={link} />
      <Hint>{t("link.validity", { until: dayAndTime(hasBegun ? expires_at : start_by) })}</Hint>
      {replace.isSuccess && <Confirmation>{t("link.replaced")}</Confirmation>}
      <ErrorNotice error={replace.error} namespace="sessions" />
      <DialogActions>
        <Button variant="quiet" isPending={replace.isPending} onPress={() => replace.mutate()}>
          {t("link.replace")}
        </Button>
        <Button variant="primary" onPress={onClose}>
          {closeLabel}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
