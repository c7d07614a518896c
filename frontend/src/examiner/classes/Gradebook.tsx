import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { SelectField } from "../../ui/Field";
import { useFields } from "../../ui/useFields";
import { api } from "../api";
import { download } from "../shell/download";
import { FormDialog } from "../shell/FormDialog";

const COUNTED = ["latest", "first", "best"] as const;
const LAYOUTS = ["wide", "long"] as const;
export type Counted = (typeof COUNTED)[number];

export function CountedField(props: { value: Counted; onChange: (value: Counted) => void }) {
  const { t } = useTranslation("classes");
  const options = COUNTED.map((value) => ({ value, label: t(`counted.${value}`) }));
  return <SelectField {...props} label={t("counted.label")} options={options} />;
}

interface Props {
  classId: string;
  /** Every quiz, unless given. */
  assignment?: string;
  counted?: Counted;
}

export function Gradebook(props: Props) {
  const { t } = useTranslation("classes");
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button onPress={() => setOpen(true)}>
        <Download />
        {t("gradebook")}
      </Button>
      {isOpen && <GradebookDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function GradebookDialog(props: Props & { onClose: () => void }) {
  const { t } = useTranslation(["classes", "banks"]);
  const { classId, assignment, counted, onClose } = props;
  const [fields, bind] = useFields({
    format: "xlsx" as "xlsx" | "csv",
    layout: (assignment ? "long" : "wide") as (typeof LAYOUTS)[number],
    attempt: counted ?? ("" as const),
  });
  const query = { ...fields, attempt: fields.attempt || undefined, assignment_id: assignment };
  const params = { path: { class_id: classId }, query };
  const save = useMutation({
    mutationFn: () =>
      download(api.GET("/api/v1/classes/{class_id}/gradebook", { params, parseAs: "blob" })),
    onSuccess: onClose,
  });
  return (
    <FormDialog
      title={t("gradebook")}
      change={save}
      submitLabel={t("banks:export.download")}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Choices
        {...bind("format")}
        label={t("banks:export.format")}
        layout="row"
        choices={[
          { value: "xlsx", label: "XLSX" },
          { value: "csv", label: "CSV" },
        ]}
      />
      <Choices
        {...bind("layout")}
        label={t("layout.label")}
        choices={LAYOUTS.map((value) => ({
          value,
          label: t(`layout.${value}`),
          description: t(`layout.${value}Hint`),
        }))}
      />
      <SelectField
        {...bind("attempt")}
        label={t("counted.label")}
        options={(["", ...COUNTED] as const).map((value) => ({
          value,
          label: t(`counted.${value || "own"}`),
        }))}
      />
    </FormDialog>
  );
}
