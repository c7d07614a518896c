import { keepPreviousData, useQuery, useSuspenseQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Send } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { Button, buttonClass } from "../../../ui/Button";
import { Card, Hint, Row } from "../../../ui/Layout";
import { List, ListRow } from "../../../ui/List";
import { Loading } from "../../../ui/Loading";
import { Badge, Confirmation, Notice } from "../../../ui/Notice";
import { Pager } from "../../../ui/Pager";
import { NotForReaders } from "../../access/readers";
import { api, useChange } from "../../api";
import { subjectPath } from "../../calibration/records";
import { useDates } from "../../shell/dates";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { Paged } from "../../shell/Paged";
import { BankPage } from "../BankPage";
import { ExportDialog } from "../files/ExportDialog";
import { type Bank, kindOf, ofBank, problemsQuery, useBank, versionsQuery } from "../records";
import { Training } from "./Training";

const PAGE_SIZE = 10;

export default function PublishingScreen({ id }: { id: string }) {
  const bank = useBank(id);
  return (
    <BankPage bank={bank}>
      <Publish bank={bank} />
      {bank.published_version !== null && (
        <>
          <Versions bank={bank} />
          {kindOf(bank) === "quiz" && <Training bank={bank} />}
        </>
      )}
    </BankPage>
  );
}

function Publish({ bank }: { bank: Bank }) {
  const { t } = useTranslation("banks");
  const [offset, setOffset] = useState(0);
  const query = { offset, limit: PAGE_SIZE };
  const { data, error } = useQuery({
    ...problemsQuery(bank.id, query),
    placeholderData: keepPreviousData,
  });
  const publish = useChange(() =>
    unwrap(api.POST("/api/v1/banks/{bank_id}/versions", ofBank(bank.id))),
  );
  const number = bank.published_version ?? 0;
  const isQuiz = kindOf(bank) === "quiz";
  const upToDate = number > 0 && !bank.has_unpublished_changes;
  return (
    <Card>
      {upToDate && <Confirmation>{t("publishing.upToDate", { number })}</Confirmation>}
      {!data && !error && <Loading />}
      {data && !upToDate && (
        <Notice tone={data.can_publish ? "note" : "danger"}>
          {data.can_publish ? t("publishing.ready") : t("publishing.blocked")}
        </Notice>
      )}
      {!!data?.total && (
        <>
          <List label={t("publishing.problems")}>
            {data.items.map((problem, at) => (
              <ProblemRow key={at} bank={bank.id} problem={problem} />
            ))}
          </List>
          <Pager {...query} total={data.total} onChange={setOffset} />
        </>
      )}
      <ErrorNotice error={error ?? publish.error} namespace="banks" />
      <NotForReaders>
        <Row>
          {upToDate ? (
            <Link
              to={isQuiz ? "/classes" : "/test-takers"}
              className={buttonClass({ variant: "primary" })}
            >
              {isQuiz ? t("publishing.toClasses") : t("publishing.toTestTakers")}
            </Link>
          ) : (
            <Button
              variant="primary"
              isDisabled={!data?.can_publish}
              isPending={publish.isPending}
              onPress={() => publish.mutate()}
            >
              <Send />
              {t("publishing.publish", { number: number + 1 })}
            </Button>
          )}
        </Row>
      </NotForReaders>
      <Hint>{t("publishing.hint")}</Hint>
    </Card>
  );
}

function ProblemRow({ bank, problem }: { bank: string; problem: Schemas["BankProblem"] }) {
  const { t } = useTranslation(["banks", "quiz"]);
  const { code, question_id, text, blocks_publishing } = problem;
  const words: Partial<Record<typeof code, string>> = {
    level_missing: "quiz:levels",
    parameters_unused: "parameters",
    wording_unused: "common:respondent",
  };
  const value = words[code] ? t(`${words[code]}.${problem.value}`) : problem.value;
  return (
    <ListRow
      title={
        question_id ? (
          <Link to={`/banks/${bank}/questions/${question_id}`}>
            {text || t("quiz:picture.alt")}
          </Link>
        ) : (
          t("publishing.wholeBank")
        )
      }
      badge={
        <Badge tone={blocks_publishing ? "danger" : "caution"}>
          {blocks_publishing ? t("publishing.mustMend") : t("publishing.advice")}
        </Badge>
      }
      detail={t(`reasons.${code}`, { value })}
    />
  );
}

function Versions({ bank }: { bank: Bank }) {
  const { t } = useTranslation(["banks", kindOf(bank), "calibration"]);
  const { dayAndTime } = useDates();
  const versions = useSuspenseQuery(versionsQuery(bank.id)).data;
  const [exported, setExported] = useState<number>();
  const label = t("publishing.versions");
  return (
    <Card title={label}>
      <Paged entries={versions} size={PAGE_SIZE} label={label}>
        {(page) => (
          <List label={label}>
            {page.map(({ number, published_at, question_count, policies, model, calibration }) => (
              <ListRow
                key={number}
                title={t("common:version", { number })}
                detail={[
                  dayAndTime(published_at),
                  t("questionCount", { count: question_count }),
                  t(`${kindOf(bank)}:policies.${policies[0]}`),
                  ...(model && (kindOf(bank) === "quiz" || model !== "rasch")
                    ? [t(`models.${model}`)]
                    : []),
                  ...(calibration ? [t("calibration:calibrated")] : []),
                ].join(" · ")}
                actions={<Button onPress={() => setExported(number)}>{t("export.title")}</Button>}
              />
            ))}
          </List>
        )}
      </Paged>
      {!bank.archived && (
        <Row>
          <Link
            to={subjectPath({ instrument: bank.instrument, form: null })}
            className={buttonClass()}
          >
            {t("calibration:open")}
          </Link>
        </Row>
      )}
      {exported && (
        <ExportDialog bank={bank} version={exported} onClose={() => setExported(undefined)} />
      )}
    </Card>
  );
}
