import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Download, ListChecks, Plus, SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { LEVELS } from "../../instruments/quiz/name";
import { Button, buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { SelectField } from "../../ui/Field";
import { Row } from "../../ui/Layout";
import { List } from "../../ui/List";
import { Loading } from "../../ui/Loading";
import { Confirmation, Notice } from "../../ui/Notice";
import { Pager } from "../../ui/Pager";
import { SearchField } from "../../ui/SearchField";
import { useSettled } from "../../ui/useSettled";
import { NotForReaders } from "../access/readers";
import { api, PAGE_SIZE, useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { useKept, useKeptKeys } from "../shell/useKept";
import { BankPage } from "./BankPage";
import styles from "./banks.module.css";
import { ImportButton, TemplateButton } from "./files/buttons";
import { ExportDialog } from "./files/ExportDialog";
import { ImportDialog } from "./files/ImportDialog";
import { QuestionRow } from "./QuestionRow";
import { ITEM_KINDS, KINDS } from "./kinds";
import {
  kindOf,
  MAX_LISTED_TOPICS,
  type Question,
  useBank,
  useTopics,
  questionDraftName,
} from "./records";

export default function QuestionsScreen({ id }: { id: string }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const bank = useBank(id);
  const [file, setFile] = useState<File>();
  const [imported, setImported] = useState<Schemas["ImportOutcome"]>();
  const [isExporting, setExporting] = useState(false);
  const hasDraft = useHasDraft(id);
  const isEmpty = bank.question_count === 0;
  return (
    <BankPage bank={bank}>
      {bank.model_written && <Notice>{t("modelWrittenText")}</Notice>}
      <Row>
        <NotForReaders>
          <Link to={`/banks/${id}/questions/new`} className={buttonClass({ variant: "primary" })}>
            <Plus />
            {hasDraft("new") ? t("questions.continueNew") : t("questions.add")}
          </Link>
          <ImportButton onFile={setFile} />
        </NotForReaders>
        {isEmpty ? (
          <TemplateButton kind={kindOf(bank)} />
        ) : (
          <Button onPress={() => setExporting(true)}>
            <Download />
            {t("export.title")}
          </Button>
        )}
      </Row>
      {imported && (
        <Confirmation>
          {imported.updated
            ? t("import.updated", { number: imported.updated })
            : t("import.done", { number: imported.added })}{" "}
          {!!imported.changed && t("import.changed", { number: imported.changed })}
        </Confirmation>
      )}
      {isEmpty ? (
        <EmptyState Icon={ListChecks} text={t("questions.none")} />
      ) : (
        <Questions id={id} isOrdered={kindOf(bank) === "questionnaire"} />
      )}
      {file && (
        <ImportDialog
          bank={bank}
          file={file}
          onClose={() => setFile(undefined)}
          onDone={(outcome) => {
            setImported(outcome);
            setFile(undefined);
          }}
        />
      )}
      {isExporting && <ExportDialog bank={bank} onClose={() => setExporting(false)} />}
    </BankPage>
  );
}

function useHasDraft(bank: string) {
  const keyOf = useKeptKeys();
  return (question: string) => keyOf(questionDraftName(bank, question)) in localStorage;
}

const MAX_PAGE = 200;

const EVERYTHING = {
  search: "",
  topic: "",
  level: "" as (typeof LEVELS)[number] | "unlabelled" | "",
  kind: "" as Question["kind"] | "",
  offset: 0,
};

/** The server searches and pages, so a bank's size costs the browser nothing. */
function Questions({ id, isOrdered }: { id: string; isOrdered: boolean }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const topics = useTopics(id);
  const limit = isOrdered ? MAX_PAGE : PAGE_SIZE;
  const hasDraft = useHasDraft(id);
  // Kept, so that the editor leads back to the same page of the same search.
  const [kept, keep] = useKept<typeof EVERYTHING>(sessionStorage, `filter.${id}`);
  const filter = kept ?? EVERYTHING;
  const narrow = (change: Partial<typeof filter>) => keep({ ...filter, offset: 0, ...change });
  const topic = topics.includes(filter.topic) ? filter.topic : "";
  const query = {
    search: useSettled(filter.search),
    topic: topic || undefined,
    level: filter.level || undefined,
    kind: filter.kind || undefined,
    offset: filter.offset,
    limit,
  };
  const params = { path: { bank_id: id }, query };
  const { data, error } = useQuery({
    queryKey: ["banks", id, "questions", query],
    queryFn: () => unwrap(api.GET("/api/v1/banks/{bank_id}/questions", { params })),
    placeholderData: keepPreviousData,
  });
  const move = useChange(({ question_id, before }: { question_id: string; before: string }) =>
    unwrap(
      api.PUT("/api/v1/banks/{bank_id}/questions/{question_id}/place", {
        params: { path: { bank_id: id, question_id } },
        body: { before },
      }),
    ),
  );
  const earlier = (at: number) => {
    const [before, moved] = [data?.items[at - 1], data?.items[at]];
    return (
      before &&
      moved &&
      (() => move.mutate({ question_id: moved.question.id, before: before.question.id }))
    );
  };
  const any = { value: "" as const, label: t("questions.any") };

  return (
    <>
      <SearchField
        label={t("questions.search")}
        value={filter.search}
        onChange={(search) => narrow({ search })}
      />
      <div className={styles.filters}>
        <SelectField
          label={t("quiz:topic")}
          options={[
            any,
            ...topics.slice(0, MAX_LISTED_TOPICS).map((it) => ({ value: it, label: it })),
          ]}
          value={topic}
          onChange={(topic) => narrow({ topic })}
        />
        {!isOrdered && (
          <SelectField
            label={t("quiz:level")}
            options={[
              any,
              ...LEVELS.map((value) => ({ value, label: t(`quiz:levels.${value}`) })),
              { value: "unlabelled", label: t("editor.noLevel") },
            ]}
            value={filter.level}
            onChange={(level) => narrow({ level })}
          />
        )}
        <SelectField
          label={t("editor.kind")}
          options={[
            any,
            ...(isOrdered ? ITEM_KINDS : KINDS).map((value) => ({
              value,
              label: t(`kinds.${value}`),
            })),
          ]}
          value={filter.kind}
          onChange={(kind) => narrow({ kind })}
        />
      </div>
      <ErrorNotice error={error ?? move.error} />
      {!data && !error && <Loading />}
      {data?.items.length === 0 && <EmptyState Icon={SearchX} text={t("shell:noMatch")} />}
      {!!data?.items.length && (
        <List label={t("tabs.questions")}>
          {data.items.map(({ question }, at) => (
            <QuestionRow
              key={question.id}
              bank={id}
              question={question}
              unsaved={hasDraft(question.id)}
              onEarlier={earlier(at)}
            />
          ))}
        </List>
      )}
      {data && <Pager {...query} total={data.total} onChange={(offset) => narrow({ offset })} />}
    </>
  );
}
