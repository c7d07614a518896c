import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Row } from "../../ui/Layout";
import { Confirmation, Notice } from "../../ui/Notice";
import { api, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { LinkDialog } from "./LinkDialog";

/** For a colleague who has lost their password or their authenticator app. */
export function RecoveryDialog({ user, onClose }: { user: Schemas["User"]; onClose: () => void }) {
  const { t } = useTranslation("users");
  const params = { path: { user_id: user.id } };
  const link = useMutation({
    mutationFn: () => unwrap(api.POST("/api/v1/users/{user_id}/reset-link", { params })),
  });
  const turnOff = useChange(() => unwrap(api.DELETE("/api/v1/users/{user_id}/totp", { params })));
  const shared = { title: t("recovery.title"), onClose };
  if (link.data) return <LinkDialog {...shared} email={user.email} made={link.data} />;
  return (
    <Dialog {...shared}>
      <Notice tone="caution">{t("recovery.check", { email: user.email })}</Notice>
      <p>{t("recovery.password")}</p>
      <Row>
        <Button variant="primary" isPending={link.isPending} onPress={() => link.mutate()}>
          {t("makeLink")}
        </Button>
      </Row>
      {user.totp_enabled && (
        <>
          <p>{t("recovery.totp")}</p>
          <Row>
            <Button isPending={turnOff.isPending} onPress={() => turnOff.mutate()}>
              {t("recovery.turnOff")}
            </Button>
          </Row>
        </>
      )}
      {turnOff.isSuccess && <Confirmation>{t("recovery.turnedOff")}</Confirmation>}
      <ErrorNotice error={link.error ?? turnOff.error} namespace="users" />
      <DialogActions>
        <Button variant="quiet" onPress={onClose}>
          {t("common:close")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
