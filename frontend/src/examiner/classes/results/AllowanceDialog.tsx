import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Checkbox } from "../../../ui/Checkbox";
import { WholeNumberField } from "../../../ui/Field";
import { Columns, Hint } from "../../../ui/Layout";
import { Notice } from "../../../ui/Notice";
import { SearchField } from "../../../ui/SearchField";
import { Switch } from "../../../ui/Switch";
import { useFields } from "../../../ui/useFields";
import { useChange } from "../../api";
import { FormDialog } from "../../shell/FormDialog";
import { allow, nameOf, type SchoolClass, wallTime } from "../records";
import { DateFields } from "../TermsFields";
import styles from "./results.module.css";

interface Props {
  schoolClass: SchoolClass;
  results: Schemas["ClassResults"];
  onClose: () => void;
}

function fieldsFor({ allowance, read_aloud }: Schemas["PupilResult"]) {
  return {
    minutes: String(allowance.extra_minutes ?? ""),
    attempts: String(allowance.extra_attempts || ""),
    opens: wallTime(allowance.opens_at),
    closes: wallTime(allowance.closes_at),
    read_aloud,
  };
}

const NOTHING = { minutes: "", attempts: "", opens: "", closes: "", read_aloud: false };

function bodyOf({ minutes, attempts, opens, closes, read_aloud }: typeof NOTHING) {
  return {
    extra_minutes: minutes ? Number(minutes) : null,
    extra_attempts: Number(attempts),
    opens_at: opens || null,
    closes_at: closes || null,
    read_aloud,
  };
}

export function AllowanceDialog({ schoolClass, results: { assignment, pupils }, onClose }: Props) {
  const { t } = useTranslation("classes");
  const [search, setSearch] = useState("");
  const [pupil_ids, setChosen] = useState<string[]>([]);
  const [hasTried, setTried] = useState(false);
  // A field shows what all the chosen pupils have in common.
  const each = pupils.filter(({ pupil }) => pupil_ids.includes(pupil.id)).map(fieldsFor);
  const shared = Object.entries(each[0] ?? {}).filter(([name, value]) =>
    each.every((it) => it[name as keyof typeof it] === value),
  );
  const [fields, bind, form] = useFields({
    ...NOTHING,
    ...Object.fromEntries(shared),
  } as typeof NOTHING);
  const place = { class_id: schoolClass.id, assignment_id: assignment.id };
  const save = useChange(() => allow(place, { pupil_ids, ...form.changes(bodyOf) }), onClose);
  const wanted = search.trim().toLowerCase();
  const isTimed =
    assignment.limit_seconds ||
    (assignment.mode === "exam" && (assignment.closes_at || fields.closes));
  return (
    <FormDialog
      title={t("allow.title")}
      change={save}
      namespace="classes"
      onSubmit={() => (pupil_ids.length ? save.mutate() : setTried(true))}
      onClose={onClose}
    >
      <SearchField label={t("shell:search")} value={search} onChange={setSearch} />
      <div role="group" aria-label={t("pupils.title")} className={styles.chooser}>
        {pupils
          .filter(
            ({ pupil }) =>
              pupil_ids.includes(pupil.id) || nameOf(pupil).toLowerCase().includes(wanted),
          )
          .map(({ pupil }) => (
            <Checkbox
              key={pupil.id}
              label={nameOf(pupil)}
              checked={pupil_ids.includes(pupil.id)}
              onChange={(isOn) =>
                setChosen(
                  isOn ? [...pupil_ids, pupil.id] : pupil_ids.filter((it) => it !== pupil.id),
                )
              }
            />
          ))}
      </div>
      <Columns>
        <WholeNumberField
          {...bind("minutes")}
          min={0}
          max={1440}
          label={t("allow.minutes")}
          hint={t(isTimed ? "allow.minutesHint" : "allow.untimed")}
        />
        <WholeNumberField {...bind("attempts")} min={0} max={200} label={t("allow.attempts")} />
      </Columns>
      <DateFields schoolClass={schoolClass} opens={bind("opens")} closes={bind("closes")} />
      <Hint>{t("allow.datesHint")}</Hint>
      <Switch
        label={t("allow.readAloud")}
        hint={t("allow.readAloudHint")}
        isSelected={fields.read_aloud}
        onChange={bind("read_aloud").onChange}
      />
      {assignment.mode === "exam" &&
        assignment.answers_released &&
        assignment.pupils_started > 0 && <Notice tone="caution">{t("results.keysAreOut")}</Notice>}
      {hasTried && pupil_ids.length === 0 && (
        <Notice tone="danger" role="alert">
          {t("allow.chooseFirst")}
        </Notice>
      )}
    </FormDialog>
  );
}
