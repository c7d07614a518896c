import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Choices } from "../../ui/Choices";
import { Columns } from "../../ui/Layout";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { EmailField, NameField, NewPasswordFields } from "../access/AccountFields";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { LanguageField, useLanguage } from "../shell/language";

type Role = Schemas["User"]["role"];

interface Props {
  user: Schemas["User"];
  onClose: () => void;
}

export function AddUserDialog({ onClose }: Pick<Props, "onClose">) {
  const { t } = useTranslation("users");
  const [fields, bind] = useFields({
    email: "",
    name: "",
    password: "",
    role: "examiner" as Role,
    language: useLanguage(),
  });
  const body = { ...fields, name: fields.name.trim() || null };
  const add = useChange(() => unwrap(api.POST("/api/v1/users", { body })), onClose);
  return (
    <FormDialog
      title={t("add")}
      change={add}
      namespace="users"
      onSubmit={() => add.mutate()}
      onClose={onClose}
    >
      <EmailField {...bind("email")} autoFocus />
      <Columns>
        <NameField {...bind("name")} />
        <LanguageField {...bind("language")} label={t("shell:language")} />
        <NewPasswordFields {...bind("password")} />
      </Columns>
      <RoleField {...bind("role")} />
    </FormDialog>
  );
}

export function EditUserDialog({ user, onClose }: Props) {
  const { t } = useTranslation("users");
  const [fields, bind, form] = useFields({
    name: user.name ?? "",
    role: user.role,
    active: user.active,
  });
  const params = { path: { user_id: user.id } };
  const body = form.changes((each) => ({ ...each, name: each.name.trim() || null }));
  const save = useChange(
    () => unwrap(api.PATCH("/api/v1/users/{user_id}", { params, body })),
    onClose,
  );
  return (
    <FormDialog
      title={user.email}
      change={save}
      namespace="users"
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <NameField {...bind("name")} />
      <RoleField {...bind("role")} />
      <Switch
        label={t("active")}
        hint={t("activeHint")}
        isSelected={fields.active}
        onChange={bind("active").onChange}
      />
    </FormDialog>
  );
}

export function RoleField(props: { value: Role; onChange: (role: Role) => void }) {
  const { t } = useTranslation("users");
  const choices = (["examiner", "reader", "admin"] as const).map((value) => ({
    value,
    label: t(`roles.${value}`),
    description: t(`roleHints.${value}`),
  }));
  return <Choices {...props} label={t("role")} choices={choices} />;
}
