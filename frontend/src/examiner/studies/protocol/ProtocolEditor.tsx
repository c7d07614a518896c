import { BatteryEditor } from "../../batteries/BatteryEditor";
import { Link } from "@tanstack/react-router";
import { Plus, Trash2 } from "lucide-react";
import { useTranslation } from "react-i18next";

import { Button } from "../../../ui/Button";
import { Checkboxes } from "../../../ui/Checkboxes";
import { TextField, WholeNumberField } from "../../../ui/Field";
import { Form } from "../../../ui/Form";
import { Card, Columns, Hint, Row } from "../../../ui/Layout";
import { LongTextField } from "../../../ui/LongTextField";
import { Confirmation } from "../../../ui/Notice";
import { Switch } from "../../../ui/Switch";
import { areEqual } from "../../../ui/useFields";
import { useChange } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { KeptNotice } from "../../shell/KeptNotice";
import { LanguageField } from "../../shell/language";
import { changeStudy, type Study } from "../records";
import { useDraft, type VisitDraft } from "./useDraft";

const MAX_VISITS = 12;
const DEVICES = ["computer", "tablet", "phone"] as const;
const MAX_DAYS = 3650;

export function ProtocolEditor({ study }: { study: Study }) {
  const { t } = useTranslation("studies");
  const { id } = study;
  const { fields, bind, form, edited } = useDraft(study);
  const { value: visits, onChange: setVisits } = bind("visits");
  const save = useChange(
    (protocol: typeof edited) => changeStudy(id, { protocol }),
    // What was typed while it was being saved is still to be saved.
    (_, sent) => areEqual(sent, edited) && form.reset(),
  );
  const isSaved = save.isSuccess && !form.isEdited;

  return (
    <Form onSubmit={() => save.isPending || save.mutate(edited)}>
      <Hint>{t("protocol.editable")}</Hint>
      <Card title={t("protocol.consent")}>
        <LongTextField
          {...bind("text")}
          label={t("protocol.consentText")}
          hint={t("protocol.consentHint")}
          rows={6}
          maxLength={50_000}
        />
        <Columns>
          <TextField {...bind("version")} label={t("protocol.version")} maxLength={64} isRequired />
          <LanguageField {...bind("language")} label={t("protocol.language")} />
        </Columns>
      </Card>
      {visits.map((visit, place) => (
        <VisitFields
          key={place}
          visit={visit}
          place={place}
          earliest={place > 1 ? Number(visits[place - 1]?.opens) : 0}
          onChange={(changed) => setVisits(visits.with(place, changed))}
          onRemove={visits.length > 1 ? () => setVisits(visits.toSpliced(place, 1)) : undefined}
        />
      ))}
      <Row>
        <Button
          isDisabled={visits.length === MAX_VISITS}
          onPress={() => setVisits([...visits, ...visits.slice(-1)])}
        >
          <Plus />
          {t("protocol.addVisit")}
        </Button>
      </Row>
      <Switch
        label={t("protocol.order")}
        hint={t("protocol.orderHint")}
        isSelected={fields.shuffled}
        onChange={bind("shuffled").onChange}
      />
      <Switch
        label={t("protocol.random")}
        hint={t("protocol.randomHint")}
        isSelected={fields.allocation === "random"}
        onChange={(on) => bind("allocation").onChange(on ? "random" : "sequence")}
      />
      <Checkboxes
        label={t("protocol.devices")}
        choices={DEVICES.map((value) => ({ value, label: t(`devices.${value}`) }))}
        value={fields.devices.length > 0 ? fields.devices : [...DEVICES]}
        onChange={(ticked) =>
          bind("devices").onChange(ticked.length < DEVICES.length ? ticked : [])
        }
        needsOne
      />
      <ErrorNotice error={save.error} namespace="studies" />
      {isSaved && (
        <Confirmation>
          {t("protocol.saved")} <Link to={`/studies/${id}`}>{t("protocol.toEnrolment")}</Link>
        </Confirmation>
      )}
      <Row>
        <Button type="submit" variant="primary" size="large" isPending={save.isPending}>
          {t("protocol.save")}
        </Button>
      </Row>
      <KeptNotice form={form} />
    </Form>
  );
}

interface VisitProps {
  visit: VisitDraft;
  place: number;
  earliest: number;
  onChange: (visit: VisitDraft) => void;
  onRemove: (() => void) | undefined;
}

function VisitFields({ visit, place, earliest, onChange, onRemove }: VisitProps) {
  const { t } = useTranslation("studies");
  const days = (name: "opens" | "closes", min: number) => (
    <WholeNumberField
      label={t(`protocol.${name}`)}
      value={visit[name]}
      onChange={(value) => onChange({ ...visit, [name]: value })}
      min={min || 0}
      max={MAX_DAYS}
      isRequired
    />
  );
  return (
    <Card title={t("visit", { number: place + 1 })}>
      <Columns>
        {days("opens", earliest)}
        {days("closes", Number(visit.opens) + 1)}
      </Columns>
      <Hint>{t(place ? "protocol.fromFirstVisit" : "protocol.fromEnrolment")}</Hint>
      <BatteryEditor
        forStudy
        onSaved={({ tests }) => onChange({ ...visit, battery: tests })}
        tasks={visit.battery}
        onChange={(battery) => onChange({ ...visit, battery })}
      >
        {onRemove && (
          <Button variant="quiet" onPress={onRemove}>
            <Trash2 />
            {t("protocol.removeVisit")}
          </Button>
        )}
      </BatteryEditor>
    </Card>
  );
}
