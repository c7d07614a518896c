import { useMutation, useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { WholeNumberField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Card, Columns, Facts, Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { useFields } from "../../ui/useFields";
import { api, useChange } from "../api";
import { useDates } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { Page } from "../shell/Page";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { ORIGINS } from "../test-takers/records";

type Periods = Schemas["RetentionPeriods"];
type Change = Schemas["RetentionChange"];

const read = () => unwrap(api.GET("/api/v1/retention"));

/** With the other periods as they are now, which a colleague may have changed. */
async function previewOf(change: Change) {
  const { rules } = await read();
  const current = byOrigin((origin) => rules.find((it) => it.origin === origin)?.months ?? null);
  return unwrap(api.POST("/api/v1/retention/preview", { body: { ...current, ...change } }));
}

export default function RetentionScreen() {
  const { t } = useTranslation(["privacy", "test-takers"]);
  const { day } = useDates();
  const { rules } = useSuspenseQuery({ queryKey: ["retention"], queryFn: read }).data;
  const ruleOf = (origin: keyof Periods) => rules.find((rule) => rule.origin === origin);
  const [, bind, form] = useFields(byOrigin((origin) => String(ruleOf(origin)?.months ?? "")));
  const preview = useMutation({ mutationFn: previewOf });
  const typed = form.changes((fields) =>
    byOrigin((origin) => (fields[origin] === "" ? null : Number(fields[origin]))),
  );

  return (
    <Page title={t("title")} subtitle={t("retention.about")}>
      <Notice tone={rules.length ? "caution" : "note"} role="status">
        {t(rules.length ? "retention.on" : "retention.off")}
      </Notice>
      <Card title={t("retention.months")}>
        <Form onSubmit={() => preview.mutate(typed)}>
          <Hint>{t("retention.activity")}</Hint>
          <Columns>
            {ORIGINS.map((origin) => {
              const rule = ruleOf(origin);
              return (
                <WholeNumberField
                  key={origin}
                  {...bind(origin)}
                  min={1}
                  max={1200}
                  label={t(`test-takers:origins.${origin}`)}
                  hint={rule && t("retention.from", { day: day(rule.starts_at) })}
                />
              );
            })}
          </Columns>
          <ErrorNotice error={preview.error} />
          <Row>
            <Button type="submit" variant="primary" isPending={preview.isPending}>
              {t("retention.preview")}
            </Button>
          </Row>
        </Form>
      </Card>
      <UnsavedGuard when={form.isEdited} />
      {preview.isSuccess && (
        <PreviewDialog
          change={preview.variables}
          onSaved={form.reset}
          rules={preview.data.rules}
          onClose={preview.reset}
        />
      )}
    </Page>
  );
}

function byOrigin<Value>(value: (origin: keyof Periods) => Value) {
  const entries = ORIGINS.map((origin) => [origin, value(origin)]);
  return Object.fromEntries(entries) as Record<keyof Periods, Value>;
}

interface PreviewProps {
  change: Change;
  onSaved: () => void;
  rules: Schemas["RulePreview"][];
  onClose: () => void;
}

function PreviewDialog({ change, rules, onSaved, onClose }: PreviewProps) {
  const { t } = useTranslation(["privacy", "test-takers"]);
  const { day } = useDates();
  const save = useChange(
    () => unwrap(api.PATCH("/api/v1/retention", { body: change })),
    () => {
      onSaved();
      onClose();
    },
  );
  return (
    <FormDialog
      title={t("retention.previewTitle")}
      change={save}
      submitLabel={t("retention.save")}
      isDestructive={rules.length > 0}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <p>{t(rules.length ? "retention.wait" : "retention.nobody")}</p>
      {rules.map((rule) => (
        <Card key={rule.origin} title={t(`test-takers:origins.${rule.origin}`)}>
          <Facts
            facts={[
              { label: t("retention.period"), value: rule.months },
              { label: t("retention.starts"), value: day(rule.starts_at) },
              { label: t("retention.people"), value: rule.people },
              { label: t("retention.sessions"), value: rule.sessions },
              { label: t("retention.kept"), value: rule.kept },
            ]}
          />
          {rule.people > 0 && (
            <Hint>
              {t("retention.among", { codes: rule.newest.map(({ code }) => code).join(", ") })}
            </Hint>
          )}
        </Card>
      ))}
    </FormDialog>
  );
}
