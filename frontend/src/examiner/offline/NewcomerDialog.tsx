import { useMutation } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import type { Person } from "../../tablet/storage";
import { TextField, WholeNumberField } from "../../ui/Field";
import { Notice } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { FormDialog } from "../shell/FormDialog";
import { AGE_RANGE } from "../test-takers/records";

export function NewcomerDialog(props: {
  taken: string[];
  /** Gives the name of a test that has no form for the age. */
  fill: (newcomer: Person) => Promise<string | undefined>;
  onClose: () => void;
}) {
  const { t } = useTranslation("offline");
  const [{ code, age }, bind] = useFields({ code: "", age: "" });
  const filling = useMutation({
    mutationFn: () =>
      props.fill({ code: code.replace(/[\p{C}\s]+/gu, " ").trim(), age_years: Number(age) }),
  });
  return (
    <FormDialog
      title={t("blank.add")}
      change={filling}
      submitLabel={t("home.begin")}
      onSubmit={() => filling.mutate()}
      onClose={props.onClose}
    >
      <TextField
        {...bind("code")}
        label={t("blank.code")}
        hint={t("blank.codeHint")}
        maxLength={50}
        autoComplete="off"
        validate={(typed) => {
          if (typed && !/[\p{L}\p{N}]/u.test(typed)) return t("common:field.required");
          return props.taken.includes(typed.trim().toLowerCase()) ? t("blank.taken") : null;
        }}
        isRequired
      />
      <WholeNumberField {...bind("age")} {...AGE_RANGE} label={t("blank.age")} isRequired />
      {filling.data && (
        <Notice tone="danger" role="alert">
          {t("blank.unsuited", { name: filling.data })}
        </Notice>
      )}
    </FormDialog>
  );
}
