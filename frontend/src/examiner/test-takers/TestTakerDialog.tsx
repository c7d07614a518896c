import { useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { SelectField, TextField, WholeNumberField } from "../../ui/Field";
import { Columns, Hint } from "../../ui/Layout";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { FormDialog } from "../shell/FormDialog";
import { AgeFields, ageOf, typedAge } from "./AgeFields";
import { changeTestTaker, type TestTaker } from "./records";

const GENDERS = ["female", "male", "other"] as const;

/** Edits `taker`, or adds someone if there is none. */
export function TestTakerDialog({ taker, onClose }: { taker?: TestTaker; onClose: () => void }) {
  const { t } = useTranslation("test-takers");
  const navigate = useNavigate();
  const [fields, bind, form] = useFields({
    ...typedAge(taker),
    code: taker?.code ?? "",
    gender: (taker?.gender ?? "") as (typeof GENDERS)[number] | "",
    nationality: taker?.nationality ?? "",
    schooling: String(taker?.years_of_schooling ?? ""),
  });
  const toBody = (typed: typeof fields) => ({
    ...ageOf(typed),
    age_years: Number(typed.age),
    code: typed.code.trim() || undefined,
    gender: typed.gender || null,
    nationality: typed.nationality.trim() || null,
    years_of_schooling: typed.schooling === "" ? null : Number(typed.schooling),
  });
  // Another year would clear the months that the form shows.
  const withMonths = (changes: Partial<ReturnType<typeof toBody>>) =>
    "age_years" in changes ? { ...changes, ...ageOf(fields) } : changes;
  const save = useChange<{ thenStart: boolean }, TestTaker>(
    () =>
      taker
        ? changeTestTaker(taker.id, withMonths(form.changes(toBody)))
        : unwrap(api.POST("/api/v1/test-takers", { body: toBody(fields) })),
    ({ id }, { thenStart }) => {
      if (taker) onClose();
      // Either screen shows the code, which the examiner needs if the server made it up.
      else void navigate({ to: thenStart ? `/test-takers/${id}/start` : `/test-takers/${id}` });
    },
  );

  return (
    <FormDialog
      title={taker ? t("editTitle") : t("add")}
      change={save}
      namespace="test-takers"
      submitLabel={taker ? undefined : t("saveAndStart")}
      otherButton={
        !taker && (
          <Button type="submit" value="save" isDisabled={save.isPending}>
            {t("common:save")}
          </Button>
        )
      }
      onSubmit={(button) => save.mutate({ thenStart: button !== "save" })}
      onClose={onClose}
    >
      <Hint>{t("pseudonymous")}</Hint>
      <Columns>
        <AgeFields bind={bind} label={t("ageInYears")} isRequired autoFocus />
        <TextField
          {...bind("code")}
          label={t("code")}
          hint={taker ? undefined : t("codeHint")}
          isRequired={Boolean(taker)}
          autoComplete="off"
          maxLength={64}
        />
        <SelectField
          {...bind("gender")}
          label={t("gender")}
          options={[
            { value: "", label: t("notGiven") },
            ...GENDERS.map((value) => ({ value, label: t(`genders.${value}`) })),
          ]}
        />
        <WholeNumberField {...bind("schooling")} min={0} max={40} label={t("schooling")} />
      </Columns>
      <TextField
        {...bind("nationality")}
        label={t("nationality")}
        autoComplete="off"
        maxLength={64}
      />
    </FormDialog>
  );
}
