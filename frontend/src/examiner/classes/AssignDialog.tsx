import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { MODES } from "../../instruments/quiz/name";
import { Button, buttonClass } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Disclosure } from "../../ui/Disclosure";
import { SelectField, WholeNumberField } from "../../ui/Field";
import { Columns, Hint } from "../../ui/Layout";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { banksQuery, LENGTH_RANGE, MINUTES_RANGE, versionsQuery } from "../banks/records";
import { FormDialog } from "../shell/FormDialog";
import { ofClass } from "./records";

interface Props {
  classId: string;
  onClose: () => void;
}

export function AssignDialog(props: Props) {
  const { t } = useTranslation("classes");
  const banks = useSuspenseQuery(banksQuery(false)).data.filter(
    (it) => it.published_version && !it.settings.questionnaire,
  );
  if (banks[0]) return <Terms {...props} banks={banks} first={banks[0].id} />;
  return (
    <Dialog title={t("quizzes.assign")} onClose={props.onClose}>
      <p>{t("quizzes.nonePublished")}</p>
      <DialogActions>
        <Button variant="quiet" onPress={props.onClose}>
          {t("common:cancel")}
        </Button>
        <Link to="/banks" className={buttonClass({ variant: "primary" })}>
          {t("banks:title")}
        </Link>
      </DialogActions>
    </Dialog>
  );
}

type Policy = Schemas["QuizSettings"]["policy"] & string;

function Terms({
  classId,
  onClose,
  banks,
  first,
}: Props & { banks: Schemas["Bank"][]; first: string }) {
  const { t } = useTranslation(["classes", "quiz", "banks"]);
  const [bank_id, setBank] = useState(first);
  const latest = useQuery(versionsQuery(bank_id)).data?.[0];
  const [fields, bind] = useFields({
    mode: null as Schemas["Assignment"]["mode"] | null,
    policy: "" as Policy | "",
    longest: "",
    minutes: "",
    open: true,
  });
  // The quiz's own mode is only a suggestion, so the choice stays empty until it is known.
  const mode = fields.mode ?? latest?.settings.mode ?? null;
  const policies = (latest?.policies ?? []) as Policy[];
  const policy = policies.find((it) => it === fields.policy);
  const assign = useChange((mode: Schemas["Assignment"]["mode"]) => {
    const body = {
      ...{ bank_id, mode, policy, open: fields.open },
      max_length: Number(fields.longest) || null,
      time_limit_seconds: 60 * Number(fields.minutes) || null,
    };
    return unwrap(
      api.POST("/api/v1/classes/{class_id}/assignments", { ...ofClass(classId), body }),
    );
  }, onClose);

  return (
    <FormDialog
      title={t("quizzes.assign")}
      change={assign}
      submitLabel={t("quizzes.confirm")}
      onSubmit={() => mode && assign.mutate(mode)}
      onClose={onClose}
    >
      <SelectField
        label={t("quiz:name")}
        options={banks.map(({ id, title }) => ({ value: id, label: title }))}
        value={bank_id}
        onChange={setBank}
      />
      <Choices
        label={t("quiz:mode")}
        choices={MODES.map((value) => ({
          value,
          label: t(`quiz:modes.${value}`),
          description: t(`quizzes.modes.${value}`),
        }))}
        value={mode}
        onChange={bind("mode").onChange}
        requiredMessage={t("common:field.required")}
      />
      {mode === "exam" && <Hint>{t("quizzes.examHint")}</Hint>}
      <Switch
        label={t("quizzes.open")}
        hint={t("quizzes.openHint")}
        isSelected={fields.open}
        onChange={bind("open").onChange}
      />
      <Disclosure title={t("banks:settings.more")}>
        <Hint>{t("quizzes.overrides")}</Hint>
        <Columns>
          <WholeNumberField
            {...bind("longest")}
            {...LENGTH_RANGE}
            label={t("banks:settings.longest")}
          />
          <WholeNumberField
            {...bind("minutes")}
            {...MINUTES_RANGE}
            label={t("banks:settings.minutes")}
          />
        </Columns>
        <SelectField
          label={t("banks:settings.policy")}
          options={[
            { value: "", label: t("quiz:asPublished") },
            ...policies.map((value) => ({
              value,
              label: t(`quiz:policies.${value}`),
            })),
          ]}
          value={policy ?? ""}
          onChange={bind("policy").onChange}
        />
      </Disclosure>
    </FormDialog>
  );
}
