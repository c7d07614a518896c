import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { useDates } from "../shell/dates";
import { RevocableLinkDialog } from "../shell/links";
import { issueToken } from "./records";

interface Props {
  sessionId: string;
  access: Schemas["SessionToken"];
  hasBegun?: boolean;
  closeLabel: string;
  onClose: () => void;
}

export function LinkDialog({ sessionId, access, hasBegun, closeLabel, onClose }: Props) {
  const { t } = useTranslation("sessions");
  const { dayAndTime } = useDates();
  return (
    <RevocableLinkDialog
      title={t("link.title")}
      intro={t("link.intro")}
      first={access}
      replace={() => issueToken(sessionId, { revoke_earlier: true })}
      validity={({ start_by, expires_at }) =>
        t("link.validity", { until: dayAndTime(hasBegun ? expires_at : start_by) })
      }
      namespace="sessions"
      closeLabel={closeLabel}
      onClose={onClose}
    />
  );
}
