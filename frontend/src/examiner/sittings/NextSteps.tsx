import { useNavigate } from "@tanstack/react-router";
import { CalendarPlus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { isQuiz } from "../../instruments/quiz/name";
import { Button } from "../../ui/Button";
import { TextField } from "../../ui/Field";
import { Hint, Row } from "../../ui/Layout";
import { api, useChange } from "../api";
import { Confirm } from "../shell/Confirm";
import { today } from "../shell/dates";
import { ErrorNotice } from "../shell/ErrorNotice";
import { FormDialog } from "../shell/FormDialog";
import { addSitting, changeSitting, ofSitting, type Sitting } from "./records";

const USUAL_FOLLOW_UP_MONTHS = 6;

/** The same tests with the same settings, but each in the form for the age by then. */
function followUpOf(sitting: Sitting, due_on: string) {
  const { test_taker_id, language, accommodations, rest_seconds, question, given } = sitting;
  const latest = new Map(
    given.map(({ instrument, policy, options }) => [
      `${instrument} ${String(options.respondent)}`,
      { instrument, policy, options },
    ]),
  );
  const tests = [...latest.values()].slice(0, 12).map((test) =>
    // A quiz's options hold where it began that day.
    isQuiz(test.instrument) ? { instrument: test.instrument } : test,
  );
  return addSitting({
    test_taker_id,
    language,
    accommodations,
    rest_seconds,
    question,
    tests,
    due_on,
  });
}

export function NextSteps({ sitting }: { sitting: Sitting }) {
  const { t } = useTranslation("sittings");
  const navigate = useNavigate();
  const { id, state } = sitting;
  const [dating, setDating] = useState<"followUp" | "setDate">();
  const reopen = useChange(() => changeSitting(id, { closed: false }));
  const hasEnded = state === "to_sign" || state === "closed";
  return (
    <>
      <Row>
        <Button onPress={() => setDating(hasEnded ? "followUp" : "setDate")}>
          <CalendarPlus />
          {t(hasEnded ? "followUp.title" : "setDate.title")}
        </Button>
        {state === "closed" && (
          <Button isPending={reopen.isPending} onPress={() => reopen.mutate()}>
            {t("reopen")}
          </Button>
        )}
        {state === "planned" && (
          <Confirm
            label={t("common:delete")}
            namespace="sittings"
            action={async () => {
              await unwrap(api.DELETE("/api/v1/sittings/{sitting_id}", ofSitting(id)));
              await navigate({ to: `/test-takers/${sitting.test_taker_id}`, replace: true });
            }}
          >
            {t("deleteWarning")}
          </Confirm>
        )}
        {(state === "under_way" || state === "to_sign") && (
          <Confirm
            label={t("close")}
            namespace="sittings"
            action={() => changeSitting(id, { closed: true })}
          >
            {t("closeWarning")}
          </Confirm>
        )}
      </Row>
      <ErrorNotice error={reopen.error} namespace="sittings" />
      {dating && (
        <DateDialog sitting={sitting} kind={dating} onClose={() => setDating(undefined)} />
      )}
    </>
  );
}

interface DateProps {
  sitting: Sitting;
  kind: "followUp" | "setDate";
  onClose: () => void;
}

function DateDialog({ sitting, kind, onClose }: DateProps) {
  const { t } = useTranslation("sittings");
  const navigate = useNavigate();
  const isNew = kind === "followUp";
  const [day, setDay] = useState(
    isNew ? today(USUAL_FOLLOW_UP_MONTHS) : (sitting.due_on ?? today()),
  );
  const save = useChange(
    () => (isNew ? followUpOf(sitting, day) : changeSitting(sitting.id, { due_on: day })),
    () => (isNew ? void navigate({ to: `/test-takers/${sitting.test_taker_id}` }) : onClose()),
  );
  return (
    <FormDialog
      title={t(`${kind}.title`)}
      change={save}
      namespace="sittings"
      onSubmit={() => save.mutate()}
      onClose={onClose}
    >
      <Hint>{t(`${kind}.hint`)}</Hint>
      <TextField
        type="date"
        label={t("day")}
        value={day}
        onChange={setDay}
        isRequired
        validate={(chosen) =>
          chosen && (chosen < today() || chosen.length > 10) ? t("pastDay") : null
        }
      />
    </FormDialog>
  );
}
