/** The terms of an assignment that can be changed at any time. */
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { SelectField, TextField, WholeNumberField } from "../../ui/Field";
import { Columns, Hint, Row } from "../../ui/Layout";
import type { fieldsOf } from "../../ui/useFields";
import { useChange } from "../api";
import { MAX_NAME, MINUTES_RANGE } from "../banks/records";
import { ErrorNotice } from "../shell/ErrorNotice";
import { type Counted, CountedField } from "./Gradebook";
import { type Assignment, changeClass, OWN_TIME_ZONE, type SchoolClass, wallTime } from "./records";

const RELEASES = ["at_once", "when_closed", "held"] as const;

export function termsOf(saved?: Assignment) {
  const seconds = saved?.time_limit_seconds;
  return {
    title: saved?.title ?? "",
    opens: wallTime(saved?.opens_at),
    closes: wallTime(saved?.closes_at),
    minutes: seconds ? String(Math.ceil(seconds / 60)) : "",
    attempts: String(saved?.attempts ?? ""),
    counted: (saved?.counted ?? "latest") as Counted,
    release_marks: saved?.release_marks ?? "at_once",
    release_answers: saved?.release_answers ?? "when_closed",
  };
}

type Terms = ReturnType<typeof termsOf>;

export function bodyOf({ title, opens, closes, minutes, attempts, ...rest }: Terms) {
  return {
    ...rest,
    title: title.trim() || null,
    opens_at: opens || null,
    closes_at: closes || null,
    time_limit_seconds: 60 * Number(minutes) || null,
    attempts: Number(attempts) || null,
  } satisfies Schemas["AssignmentChange"];
}

interface Bound {
  value: string;
  onChange: (value: string) => void;
}

export function DateFields(props: { schoolClass: SchoolClass; opens: Bound; closes: Bound }) {
  const { t } = useTranslation("classes");
  const { id, time_zone } = props.schoolClass;
  const adopt = useChange(() => changeClass(id, { time_zone: OWN_TIME_ZONE }));
  return (
    <>
      <Columns>
        <TextField {...props.opens} type="datetime-local" label={t("terms.opens")} />
        <TextField {...props.closes} type="datetime-local" label={t("terms.closes")} />
      </Columns>
      <Hint>{t("terms.zone", { zone: time_zone })}</Hint>
      {time_zone !== OWN_TIME_ZONE && (
        <Row>
          <Button isPending={adopt.isPending} onPress={() => adopt.mutate()}>
            {t("terms.useZone", { zone: OWN_TIME_ZONE })}
          </Button>
        </Row>
      )}
      <ErrorNotice error={adopt.error} />
    </>
  );
}

interface Props {
  schoolClass: SchoolClass;
  isExam: boolean;
  /** The quiz's own limit, which holds if none is set here. */
  usualSeconds: number | null | undefined;
  bind: ReturnType<typeof fieldsOf<Terms>>[1];
}

export function TermsFields({ schoolClass, isExam, usualSeconds, bind }: Props) {
  const { t } = useTranslation(["classes", "banks"]);
  const releases = RELEASES.map((value) => ({ value, label: t(`terms.releases.${value}`) }));
  return (
    <>
      <TextField
        {...bind("title")}
        label={t("terms.title")}
        hint={t("terms.titleHint")}
        maxLength={MAX_NAME}
      />
      <DateFields schoolClass={schoolClass} opens={bind("opens")} closes={bind("closes")} />
      <Columns>
        <WholeNumberField
          {...bind("minutes")}
          {...MINUTES_RANGE}
          label={t("banks:settings.minutes")}
          hint={
            usualSeconds
              ? t("terms.usualLimit", { minutes: usualSeconds / 60 })
              : t("terms.noLimit")
          }
        />
        <WholeNumberField
          {...bind("attempts")}
          min={1}
          max={200}
          label={t("terms.attempts")}
          hint={t(isExam ? "terms.once" : "terms.often")}
        />
      </Columns>
      {(!isExam || Number(bind("attempts").value) > 1) && <CountedField {...bind("counted")} />}
      {isExam && (
        <>
          <Columns>
            <SelectField {...bind("release_marks")} label={t("terms.marks")} options={releases} />
            <SelectField
              {...bind("release_answers")}
              label={t("terms.answers")}
              options={releases}
            />
          </Columns>
          <Hint>{t("terms.examRules")}</Hint>
        </>
      )}
    </>
  );
}
