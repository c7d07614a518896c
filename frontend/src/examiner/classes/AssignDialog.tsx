import { useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { MODES } from "../../instruments/quiz/name";
import { Button, buttonClass } from "../../ui/Button";
import { Checkbox } from "../../ui/Checkbox";
import { Choices } from "../../ui/Choices";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Disclosure } from "../../ui/Disclosure";
import { SelectField, WholeNumberField } from "../../ui/Field";
import { Hint } from "../../ui/Layout";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { banksQuery, LENGTH_RANGE, versionsQuery } from "../banks/records";
import { FormDialog } from "../shell/FormDialog";
import { ofClass, type SchoolClass } from "./records";
import { bodyOf, TermsFields, termsOf } from "./TermsFields";

const PAPERS = ["adaptive", "fixed"] as const;
const ACTIVE_CLASSES = {
  queryKey: ["classes", "to-assign"],
  queryFn: () => unwrap(api.GET("/api/v1/classes", { params: { query: { limit: 200 } } })),
};

interface Props {
  schoolClass: SchoolClass;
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
  schoolClass,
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
    open: true,
    paper: "adaptive" as (typeof PAPERS)[number],
    others: [] as string[],
  });
  const [terms, bindTerms] = useFields(termsOf());
  const others = (useQuery(ACTIVE_CLASSES).data?.items ?? []).filter(
    ({ id }) => id !== schoolClass.id,
  );
  // The quiz's own mode is only a suggestion, so the choice stays empty until it is known.
  const mode = fields.mode ?? latest?.settings.mode ?? null;
  const policies = (latest?.policies ?? []) as Policy[];
  const policy = policies.find((it) => it === fields.policy);
  const isFixed = mode === "exam" && fields.paper === "fixed";
  const assign = useChange((mode: Schemas["Assignment"]["mode"]) => {
    const body = {
      ...{ bank_id, mode, open: fields.open, also_class_ids: fields.others, ...bodyOf(terms) },
      policy: isFixed ? ("fixed" as const) : policy,
      max_length: Number(fields.longest) || null,
    };
    return unwrap(
      api.POST("/api/v1/classes/{class_id}/assignments", { ...ofClass(schoolClass.id), body }),
    );
  }, onClose);

  return (
    <FormDialog
      title={t("quizzes.assign")}
      change={assign}
      namespace="classes"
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
      {mode === "exam" && (
        <>
          <Choices
            {...bind("paper")}
            label={t("quizzes.paper")}
            choices={PAPERS.map((value) => ({
              value,
              label: t(`quizzes.papers.${value}`),
              description: t(`quizzes.papers.${value}Hint`),
            }))}
          />
          <Hint>{t("quizzes.examHint")}</Hint>
        </>
      )}
      <WholeNumberField
        {...bind("longest")}
        {...LENGTH_RANGE}
        label={t(isFixed ? "quizzes.length" : "banks:settings.longest")}
        hint={
          latest &&
          t("quizzes.usualLength", {
            number: Math.min(latest.settings.max_length ?? Infinity, latest.question_count),
          })
        }
      />
      <TermsFields
        schoolClass={schoolClass}
        isExam={mode === "exam"}
        usualSeconds={latest?.settings.time_limit_seconds}
        bind={bindTerms}
      />
      <Switch
        label={t("quizzes.open")}
        hint={t("quizzes.openHint")}
        isSelected={fields.open}
        onChange={bind("open").onChange}
      />
      {others.length > 0 && (
        <Disclosure title={t("quizzes.others")}>
          {others.map(({ id, name }) => (
            <Checkbox
              key={id}
              label={name}
              checked={fields.others.includes(id)}
              onChange={(isOn) =>
                bind("others").onChange(
                  isOn ? [...fields.others, id] : fields.others.filter((it) => it !== id),
                )
              }
            />
          ))}
        </Disclosure>
      )}
      {!isFixed && (
        <Disclosure title={t("banks:settings.more")}>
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
      )}
    </FormDialog>
  );
}
