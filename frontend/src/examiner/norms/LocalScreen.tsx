import { skipToken, useMutation, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { SelectField, TextField, WholeNumberField } from "../../ui/Field";
import { Card, Columns, Facts, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { Switch } from "../../ui/Switch";
import { useFields } from "../../ui/useFields";
import { api, everyPage } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useScoreChoice } from "./fields";
import { NewRecord } from "./NewRecord";
import { FitTable } from "./tables";

const TALLY = ["used", "invalid", "other_score", "outside"] as const;
const BY_AGE = ["no_age", "has_age"] as const;

async function classesAndStudies() {
  const both = [false, true];
  const classes = both.map((archived) =>
    everyPage((page) =>
      unwrap(api.GET("/api/v1/classes", { params: { query: { ...page, archived } } })),
    ),
  );
  const studies = both.map((archived) =>
    everyPage((page) =>
      unwrap(api.GET("/api/v1/studies", { params: { query: { ...page, archived } } })),
    ),
  );
  const lists = await Promise.all([Promise.all(classes), Promise.all(studies)]);
  return { classes: lists[0].flat(), studies: lists[1].flat() };
}

function useGroup() {
  const { t } = useTranslation("norms");
  const { classes, studies } = useSuspenseQuery({
    queryKey: ["norm-groups"],
    queryFn: classesAndStudies,
  }).data;
  const [typed, bind] = useFields({
    among: "",
    label: "",
    code: "",
    youngest: "",
    oldest: "",
    schooled: false,
  });
  const study = studies.find(({ id }) => id === typed.among);
  const params = study && { path: { study_id: study.id } };
  const labels = useQuery({
    queryKey: ["norm-groups", study?.id],
    queryFn: params ? () => unwrap(api.GET("/api/v1/studies/{study_id}", { params })) : skipToken,
  }).data?.groups;
  const group: Schemas["Group"] = {
    class_id: classes.find(({ id }) => id === typed.among)?.id,
    study_id: study?.id,
    study_group: labels?.find((label) => label === typed.label),
    code_contains: typed.code.trim() || undefined,
    min_age: Number(typed.youngest) || undefined,
    max_age: Number(typed.oldest) || undefined,
    with_schooling: typed.schooled,
  };

  const fields = (
    <>
      <Columns>
        <SelectField
          {...bind("among")}
          label={t("local.among")}
          options={[
            { value: "", label: t("local.everyone") },
            ...studies.map(({ id, title }) => ({ value: id, label: t("local.study", { title }) })),
            ...classes.map(({ id, name }) => ({ value: id, label: t("local.class", { name }) })),
          ]}
        />
        <TextField {...bind("code")} label={t("local.code")} maxLength={64} />
      </Columns>
      {labels && labels.length > 0 && (
        <SelectField
          {...bind("label")}
          label={t("local.label")}
          options={["", ...labels].map((value) => ({ value, label: value || t("any") }))}
        />
      )}
      <Columns>
        <WholeNumberField {...bind("youngest")} label={t("local.youngest")} min={1} max={120} />
        <WholeNumberField {...bind("oldest")} label={t("local.oldest")} min={1} max={120} />
      </Columns>
      <Switch
        label={t("local.schooled")}
        hint={t("local.schooledHint")}
        isSelected={typed.schooled}
        onChange={bind("schooled").onChange}
      />
    </>
  );
  return [group, fields] as const;
}

export default function LocalScreen() {
  const { t } = useTranslation("norms");
  const [score, scoreCard] = useScoreChoice();
  const [group, groupFields] = useGroup();
  const choice = { score, group };
  const preview = useMutation({
    mutationFn: (body: typeof choice) => unwrap(api.POST("/api/v1/local-norms-preview", { body })),
  });
  // Only the group that was looked at can be saved.
  const seen = JSON.stringify(preview.variables) === JSON.stringify(choice) && preview.data;

  return (
    <NewRecord
      title={t("local.title")}
      save={
        seen && seen.fit
          ? (described) =>
              unwrap(api.POST("/api/v1/local-norms", { body: { ...described, ...choice } }))
          : undefined
      }
    >
      {scoreCard}
      <Card title={t("local.group")}>
        <Hint>{t("local.hint")}</Hint>
        {groupFields}
        <Row>
          <Button isPending={preview.isPending} onPress={() => preview.mutate(choice)}>
            {t("local.preview")}
          </Button>
        </Row>
        <ErrorNotice error={preview.error} namespace="norms" />
        {seen && (
          <>
            <Facts
              facts={[...TALLY, ...BY_AGE.filter((key) => seen.tally[key])].map((key) => ({
                label: t(`tally.${key}`),
                value: seen.tally[key],
              }))}
            />
            {seen.fit ? (
              <FitTable fit={seen.fit} />
            ) : (
              <Notice tone="caution" role="status">
                {t("errors.too_few_people")}
              </Notice>
            )}
          </>
        )}
      </Card>
    </NewRecord>
  );
}
