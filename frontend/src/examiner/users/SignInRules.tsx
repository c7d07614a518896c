import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Card } from "../../ui/Layout";
import { Switch } from "../../ui/Switch";
import { useMe } from "../access/useMe";
import { api, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";

export function SignInRules({ users }: { users: Schemas["User"][] }) {
  const { t } = useTranslation("users");
  const save = useChange((totp_required: boolean) =>
    unwrap(api.PUT("/api/v1/sign-in-rules", { body: { totp_required } })),
  );
  const without = users.filter((user) => user.active && !user.totp_enabled).length;
  return (
    <Card>
      <Switch
        label={t("require.label")}
        hint={t("require.hint", { without })}
        isSelected={useMe().totp_required}
        onChange={save.mutate}
      />
      <ErrorNotice error={save.error} namespace="users" />
    </Card>
  );
}
