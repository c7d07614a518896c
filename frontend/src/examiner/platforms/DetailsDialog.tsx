import { useQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { SelectField, TextField } from "../../ui/Field";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { usersQuery } from "../users/records";

const FIELDS = [
  "issuer",
  "client_id",
  "deployment_ids",
  "authorization_url",
  "token_url",
  "keys_url",
  "sites",
] as const;
type Field = (typeof FIELDS)[number];

const listed = (typed: string) => typed.split(/[\s,]+/).filter(Boolean);

export function DetailsDialog({
  platform,
  onClose,
}: {
  platform: Schemas["Platform"];
  onClose: () => void;
}) {
  const { t } = useTranslation("platforms");
  const users = useQuery(usersQuery).data ?? [];
  const saved = FIELDS.map((name) => [
    name,
    [platform.registration?.[name] ?? []].flat().join(", "),
  ]);
  const [fields, bind, form] = useFields({
    ...(Object.fromEntries(saved) as Record<Field, string>),
    owner_id: platform.owner_id,
  });
  const body = form.changes(({ owner_id, ...typed }) => ({
    owner_id,
    registration: {
      ...typed,
      deployment_ids: listed(typed.deployment_ids),
      sites: listed(typed.sites),
    },
  }));
  const params = { path: { platform_id: platform.id } };
  const save = useChange(
    () => unwrap(api.PATCH("/api/v1/platforms/{platform_id}", { params, body })),
    onClose,
  );
  return (
    <FormDialog
      title={platform.name}
      change={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      {FIELDS.map((name) => (
        <TextField
          key={name}
          {...bind(name)}
          label={t(`fields.${name}`)}
          hint={name.endsWith("s") ? t(`hints.${name}`) : undefined}
          autoComplete="off"
          isRequired
        />
      ))}
      <SelectField
        {...bind("owner_id")}
        label={t("owner")}
        hint={t("ownerHint")}
        options={users
          .filter((it) => it.active || it.id === fields.owner_id)
          .map((it) => ({ value: it.id, label: it.email }))}
      />
    </FormDialog>
  );
}
