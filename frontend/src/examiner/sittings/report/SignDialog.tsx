import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { TextField } from "../../../ui/Field";
import { useFields } from "../../../ui/useFields";
import { useMe } from "../../access/useMe";
import { api, useChange } from "../../api";
import { FormDialog } from "../../shell/FormDialog";
import { useKept } from "../../shell/useKept";
import { ofSitting } from "../records";

interface Props {
  sittingId: string;
  wanted: Schemas["NewSignature"];
  amended: Schemas["SignedReport"] | undefined;
  onClose: () => void;
}

export function SignDialog({ sittingId, wanted, onClose, ...first }: Props) {
  const { t } = useTranslation("sittings");
  const me = useMe();
  const [usual, keep] = useKept<string>(localStorage, "qualification");
  const [{ name, ...typed }, bind] = useFields({
    name: me.name ?? "",
    qualification: usual ?? "",
    reason: "",
  });
  const sign = useChange(async () => {
    if (name !== me.name) await unwrap(api.PATCH("/api/v1/me", { body: { name } }));
    keep(typed.qualification);
    const body = { ...wanted, ...typed };
    return unwrap(
      api.POST("/api/v1/sittings/{sitting_id}/signed-reports", { ...ofSitting(sittingId), body }),
    );
  }, onClose);
  // The new signature joins the list before this closes.
  const [amended] = useState(first.amended);
  return (
    <FormDialog
      title={amended ? t("sign.amend") : t("sign.title")}
      change={sign}
      namespace="sittings"
      submitLabel={t("sign.submit")}
      onSubmit={() => sign.mutate()}
      onClose={onClose}
    >
      <p>{t("sign.about")}</p>
      <TextField
        {...bind("name")}
        label={t("sign.name")}
        isRequired
        isReadOnly={Boolean(me.name)}
        maxLength={120}
      />
      <TextField
        {...bind("qualification")}
        label={t("sign.qualification")}
        hint={t("sign.qualificationHint")}
        maxLength={120}
      />
      {amended && (
        <TextField
          {...bind("reason")}
          label={t("sign.reason")}
          hint={t("sign.reasonHint", { number: amended.number })}
          isRequired
          maxLength={600}
        />
      )}
    </FormDialog>
  );
}
