import { useSuspenseQuery } from "@tanstack/react-query";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { NamedCopyField } from "../../../ui/CopyField";
import { SelectField, TextField, WholeNumberField } from "../../../ui/Field";
import { Form } from "../../../ui/Form";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { Confirmation, Notice } from "../../../ui/Notice";
import { Switch } from "../../../ui/Switch";
import { useFields } from "../../../ui/useFields";
import { NotForReaders, useIsReader } from "../../access/readers";
import { api, useChange } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { LocalWarning } from "../../shell/links";
import { UnsavedGuard } from "../../shell/UnsavedGuard";
import { ofStudy, type Study, useStudy } from "../records";
import { StudyPage } from "../StudyPage";
import { Review } from "./Review";

const PANELS = ["none", "prolific", "sona", "cloudresearch", "other"] as const;
const ROUTE = "/api/v1/studies/{study_id}/open-link";

export default function OnlineScreen({ id }: { id: string }) {
  const study = useStudy(id);
  const isReader = useIsReader();
  const saved = useSuspenseQuery({
    queryKey: ["studies", id, "open-link"],
    queryFn: () => unwrap(api.GET(ROUTE, ofStudy(id))),
  }).data;
  return (
    <StudyPage study={study}>
      <NotForReaders>
        <LinkForm study={study} {...saved} />
      </NotForReaders>
      {(study.enrolled > 0 || isReader) && <Review study={study} />}
    </StudyPage>
  );
}

function LinkForm({ study, settings, link }: { study: Study } & Schemas["OpenLink"]) {
  const { t } = useTranslation("studies");
  const [fields, bind, form] = useFields({
    open: settings?.open ?? true,
    panel: settings?.panel ?? "none",
    id_parameter: settings?.id_parameter ?? "",
    cap: String(settings?.cap ?? ""),
    min_age: String(settings?.min_age ?? 18),
    max_age: String(settings?.max_age ?? 120),
    endings: study.protocol.visits.map((_, place) => ({
      code: settings?.endings?.[place]?.code ?? "",
      redirect_url: settings?.endings?.[place]?.redirect_url ?? "",
    })),
  });
  const toBody = (typed: typeof fields) => ({
    ...typed,
    id_parameter: typed.panel === "other" ? typed.id_parameter : null,
    cap: Number(typed.cap),
    min_age: Number(typed.min_age),
    max_age: Number(typed.max_age),
    endings: typed.endings.map((it) => ({
      code: it.code || null,
      redirect_url: it.redirect_url || null,
    })),
  });
  const save = useChange(async () => {
    // A colleague may have closed the link since this form was opened.
    const now = (await unwrap(api.GET(ROUTE, ofStudy(study.id)))).settings;
    const body = { ...(now ?? toBody(fields)), ...form.changes(toBody) };
    return unwrap(api.PUT(ROUTE, { ...ofStudy(study.id), body }));
  }, form.reset);
  return (
    <Card title={t("online.title")}>
      {link ? <NamedCopyField label={t("online.link")} value={link} /> : <p>{t("online.about")}</p>}
      {link && <LocalWarning link={link} />}
      <Form onSubmit={() => save.mutate()}>
        <Columns>
          <SelectField
            {...bind("panel")}
            label={t("online.panel")}
            options={PANELS.map((value) => ({ value, label: t(`online.panels.${value}`) }))}
          />
          {fields.panel === "other" && (
            <TextField
              {...bind("id_parameter")}
              label={t("online.parameter")}
              maxLength={100}
              isRequired
            />
          )}
          <WholeNumberField
            {...bind("cap")}
            label={t("online.cap")}
            min={1}
            max={20_000}
            isRequired
          />
          <WholeNumberField
            {...bind("min_age")}
            label={t("online.youngest")}
            min={1}
            max={120}
            isRequired
          />
          <WholeNumberField
            {...bind("max_age")}
            label={t("online.oldest")}
            min={Number(fields.min_age) || 1}
            max={120}
            isRequired
          />
        </Columns>
        <Hint>{t(`online.endings.${fields.panel}`)}</Hint>
        {fields.endings.map((ending, place) => (
          <Columns key={place}>
            {(["code", "redirect_url"] as const).map((name) => (
              <TextField
                key={name}
                label={t(`online.${name}`, { number: place + 1 })}
                value={ending[name]}
                onChange={(typed) =>
                  bind("endings").onChange(fields.endings.with(place, { ...ending, [name]: typed }))
                }
                maxLength={2000}
                autoComplete="off"
              />
            ))}
          </Columns>
        ))}
        {settings && (
          <Switch
            label={t("online.open")}
            hint={t("online.openHint")}
            isSelected={fields.open}
            onChange={bind("open").onChange}
          />
        )}
        {!study.frozen_at && <Notice tone="caution">{t("online.freezes")}</Notice>}
        <ErrorNotice error={save.error} namespace="studies" />
        {save.isSuccess && !form.isEdited && <Confirmation>{t("online.saved")}</Confirmation>}
        <Row>
          <Button type="submit" variant="primary" isPending={save.isPending}>
            {t(settings ? "common:save" : "online.make")}
          </Button>
        </Row>
      </Form>
      <UnsavedGuard when={form.isEdited} />
    </Card>
  );
}
