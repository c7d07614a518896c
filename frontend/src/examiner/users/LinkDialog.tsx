import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { useDates } from "../shell/dates";
import { LinkToShare } from "../shell/links";

interface Props {
  title: string;
  email: string;
  made: Schemas["AccountLink"];
  onClose: () => void;
}

export function LinkDialog({ title, email, made, onClose }: Props) {
  const { t } = useTranslation("users");
  const { dayAndTime } = useDates();
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{t("passOn", { email, moment: dayAndTime(made.expires_at) })}</p>
      <LinkToShare link={made.link} />
      <DialogActions>
        <Button variant="primary" onPress={onClose}>
          {t("common:close")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
