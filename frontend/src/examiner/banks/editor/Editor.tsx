import { useNavigate } from "@tanstack/react-router";
import { useDeferredValue, useLayoutEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { Form } from "../../../ui/Form";
import { Card, Hint, Row } from "../../../ui/Layout";
import { Confirmation, Notice } from "../../../ui/Notice";
import { api, useChange } from "../../api";
import { Confirm } from "../../shell/Confirm";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { useLanguage } from "../../shell/language";
import { useKept } from "../../shell/useKept";
import { QuestionPreview } from "../QuestionPreview";
import { isItem } from "../kinds";
import { ofBank, type Question, questionDraftName } from "../records";
import { aboutPassage, type Draft, faultsOf, questionOf } from "./draft";
import styles from "./editor.module.css";
import { itemFaultsOf, itemOf, likeItem } from "./item";
import { ItemFields } from "./ItemFields";
import { QuestionFields } from "./QuestionFields";

const OF_QUESTIONS = {
  Fields: QuestionFields,
  read: questionOf,
  faults: faultsOf,
  carried: ({ kind, topic, level, partial_credit }: Draft) => ({
    kind,
    topic,
    level,
    partial_credit,
  }),
};
const OF_ITEMS = { Fields: ItemFields, read: itemOf, faults: itemFaultsOf, carried: likeItem };

interface Props {
  bank: string;
  /** Its id, or "new". */
  question: string;
  initial: Draft;
}

export function Editor({ bank, question: id, initial }: Props) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  const navigate = useNavigate();
  const [kept, keep] = useKept<Draft>(localStorage, questionDraftName(bank, id));
  const [carried, setCarried] = useState<Partial<Draft>>();
  const [showsFaults, setShowsFaults] = useState(false);
  const top = useRef<HTMLDivElement>(null);
  const draft = kept ?? { ...initial, ...carried };
  const own = isItem(draft.kind) ? OF_ITEMS : OF_QUESTIONS;
  const question = own.read(draft, language);
  const faults = own.faults(question);
  // An upload ends long after it began, and must not undo what was typed meanwhile.
  const newest = useRef(draft);
  useLayoutEffect(() => void (newest.current = draft));
  const params = { path: { bank_id: bank, question_id: id } };
  const { revision } = draft;

  function leave() {
    keep(null);
    void navigate({ to: `/banks/${bank}` });
  }

  function beginAnother({ passage }: Question) {
    keep(null);
    setCarried({ ...own.carried(draft), ...aboutPassage(passage) });
    top.current?.querySelector("textarea")?.focus();
  }

  const save = useChange(
    ({ button, sent }: { button: string | undefined; sent: typeof question }) =>
      unwrap(
        revision === null || button === "copy"
          ? api.POST("/api/v1/banks/{bank_id}/questions", { ...ofBank(bank), body: sent })
          : api.PUT("/api/v1/banks/{bank_id}/questions/{question_id}", {
              params,
              body: { revision, question: sent },
            }),
      ),
    (saved, { button }) => (button === "another" ? beginAnother(saved.question) : leave()),
  );
  const refusal = save.error instanceof ApiError ? save.error.code : undefined;
  const overtaken = refusal === "edit_conflict" || refusal === "not_found";
  const losesPassage =
    refusal === "passage_conflict" && save.variables?.sent.passage?.id === draft.passage_was?.id;
  const isCopy = overtaken || (refusal === "passage_conflict" && save.variables?.button === "copy");

  function submit(button: string | undefined) {
    setShowsFaults(faults.length > 0);
    // Sent as it was read, the passage becomes what the server has now.
    const sent = losesPassage ? { ...question, passage: draft.passage_was } : question;
    if (faults.length === 0 && !save.isPending) save.mutate({ button, sent });
  }

  const remove = () =>
    unwrap(
      api.DELETE("/api/v1/banks/{bank_id}/questions/{question_id}", {
        params: { ...params, query: { revision: initial.revision ?? 1 } },
      }),
    );

  return (
    <>
      <Form onSubmit={submit}>
        <div ref={top} className={styles.editor}>
          {/* What is typed during a save would be cleared with the draft that was sent. */}
          <div
            className={styles.fields}
            onBeforeInput={(e) => save.isPending && e.preventDefault()}
          >
            <own.Fields
              bank={bank}
              draft={draft}
              onChange={(change) => keep({ ...newest.current, ...change(newest.current) })}
            />
          </div>
          <div className={styles.preview}>
            <Card title={t("editor.preview")}>
              <QuestionPreview question={useDeferredValue(question)} />
            </Card>
          </div>
        </div>
        {showsFaults && faults.length > 0 && (
          <Notice tone="danger" role="alert">
            {faults.map((fault) => t(`editor.faults.${fault}`)).join(" ")}
          </Notice>
        )}
        {overtaken || losesPassage ? (
          <Notice tone="danger" role="alert">
            {overtaken ? t("editor.overtaken") : t("editor.passageOvertaken")}
          </Notice>
        ) : (
          <ErrorNotice error={save.error} namespace="banks" />
        )}
        <Row>
          <Button
            type="submit"
            value={isCopy ? "copy" : "save"}
            variant="primary"
            isPending={save.isPending}
          >
            {losesPassage
              ? t("editor.saveWithTheirs")
              : t(isCopy ? "editor.saveCopy" : "common:save")}
          </Button>
          {revision === null && (
            <Button type="submit" value="another">
              {t("editor.saveAndAdd")}
            </Button>
          )}
        </Row>
        {save.isSuccess && !kept && <Confirmation>{t("editor.saved")}</Confirmation>}
        {kept && <Hint>{t("keptHere")}</Hint>}
      </Form>
      <Row>
        {kept && (
          <Confirm
            label={t("discard")}
            variant="quiet"
            namespace="banks"
            action={async () => undefined}
            onDone={() => {
              keep(null);
              save.reset();
            }}
          >
            {t("discardText")}
          </Confirm>
        )}
        {revision !== null && (
          <Confirm
            label={t("editor.delete")}
            variant="quiet"
            namespace="banks"
            action={remove}
            onDone={leave}
          >
            {t("editor.deleteText")}
          </Confirm>
        )}
      </Row>
    </>
  );
}
