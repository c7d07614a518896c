import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { useResultWords } from "../../../instruments/quiz/result/words";
import { SelectField, TextField, WholeNumberField } from "../../../ui/Field";
import { Columns } from "../../../ui/Layout";
import { Table } from "../../../ui/Table";
import { useFields } from "../../../ui/useFields";
import { api, useChange } from "../../api";
import { useDates } from "../../shell/dates";
import { FormDialog } from "../../shell/FormDialog";
import { nameOf, type Place } from "../records";

export const MAX_REASON = 300;
const VERDICTS = { byMark: null, passed: true, failed: false };

interface Props {
  place: Place;
  line: Schemas["PupilResult"];
  onClose: () => void;
}

export function OverrideDialog({ place, line, onClose }: Props) {
  const { t } = useTranslation(["classes", "quiz"]);
  const { dayAndTime } = useDates();
  const words = useResultWords();
  const isSet = Boolean(line.mark?.reason);
  // Correcting the figure must not undo a pass or fail that the teacher chose.
  const chosen = isSet ? line.overrides.at(-1)?.passed : null;
  const [fields, bind] = useFields({
    percent: isSet ? String(line.mark?.percent) : "",
    verdict: (chosen == null ? "byMark" : chosen ? "passed" : "failed") as keyof typeof VERDICTS,
    reason: "",
  });
  const save = useChange(() => {
    const percent = fields.percent ? Number(fields.percent) : null;
    const passed = percent === null ? null : VERDICTS[fields.verdict];
    return unwrap(
      api.PUT("/api/v1/classes/{class_id}/assignments/{assignment_id}/marks/{pupil_id}", {
        params: { path: { ...place, pupil_id: line.pupil.id } },
        body: { percent, passed, reason: fields.reason },
      }),
    );
  }, onClose);
  const own = line.expected_percent === null ? "–" : words.percent(line.expected_percent);
  return (
    <FormDialog
      title={`${t("override.title")}: ${nameOf(line.pupil)}`}
      change={save}
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <p>{t("override.own", { mark: own })}</p>
      <Columns>
        <WholeNumberField
          {...bind("percent")}
          min={0}
          max={100}
          label={t("override.percent")}
          hint={isSet ? t("override.undo") : undefined}
          isRequired={!isSet}
          autoFocus
        />
        <SelectField
          {...bind("verdict")}
          label={t("override.verdict")}
          options={[
            { value: "byMark", label: t("override.byMark") },
            { value: "passed", label: t("quiz:verdicts.passed") },
            { value: "failed", label: t("quiz:verdicts.failed") },
          ]}
        />
      </Columns>
      <TextField
        {...bind("reason")}
        label={t("override.reason")}
        hint={t("override.reasonHint")}
        maxLength={MAX_REASON}
        isRequired
      />
      {line.overrides.length > 0 && (
        <Table
          caption={t("override.trail")}
          columns={[t("override.when"), t("results.mark"), t("override.reason")].map((title) => ({
            title,
          }))}
          rows={line.overrides.map(({ made_at, author, percent, reason }) => [
            `${dayAndTime(made_at)}, ${author}`,
            percent === null ? t("override.undone") : words.percent(percent),
            reason,
          ])}
        />
      )}
    </FormDialog>
  );
}
