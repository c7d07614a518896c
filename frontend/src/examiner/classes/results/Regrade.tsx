/** Nothing is regraded before the teacher has seen whose marks would change. */
import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../../api/client";
import { RichText } from "../../../instruments/quiz/content/RichText";
import { useResultWords } from "../../../instruments/quiz/result/words";
import { Button } from "../../../ui/Button";
import { Dialog, DialogActions } from "../../../ui/Dialog";
import { TextField } from "../../../ui/Field";
import { Card, Hint } from "../../../ui/Layout";
import { Loading } from "../../../ui/Loading";
import { Notice } from "../../../ui/Notice";
import { Table } from "../../../ui/Table";
import { api, useChange } from "../../api";
import { useDates } from "../../shell/dates";
import { ErrorNotice } from "../../shell/ErrorNotice";
import { Paged } from "../../shell/Paged";
import { nameOf, type Place } from "../records";
import { MAX_REASON } from "./OverrideDialog";

interface Props {
  place: Place;
  wanted: Schemas["RegradeRequest"];
  onBack: () => void;
  onDone: () => void;
}

export function RegradeDialog({ place, wanted, onBack, onDone }: Props) {
  const { t } = useTranslation(["classes", "quiz"]);
  const [note, setNote] = useState("");
  const send = (more: Schemas["RegradeRequest"]) =>
    unwrap(
      api.POST("/api/v1/classes/{class_id}/assignments/{assignment_id}/regrade", {
        params: { path: place },
        body: { ...wanted, ...more },
      }),
    );
  const preview = useQuery({
    queryKey: ["regrade-preview", useId()],
    queryFn: () => send({ dry_run: true }),
    staleTime: "static",
    gcTime: 0,
  });
  const apply = useChange(() => send({ note: note.trim() || null }));
  const found = apply.data ?? preview.data;
  const hasChanges =
    found &&
    (found.pass_mark_changed || found.questions.some(({ change }) => change !== "reworded"));
  const close = apply.data ? onDone : onBack;
  return (
    <Dialog
      title={t(apply.data ? "regrade.done" : "regrade.preview")}
      onClose={apply.isPending ? undefined : close}
    >
      {preview.isPending && <Loading />}
      {found && <Changes changes={found} />}
      {found &&
        (hasChanges ? <Consequences found={found} /> : <Notice>{t("regrade.nothing")}</Notice>)}
      {hasChanges && !apply.data && (
        <TextField
          label={t("regrade.note")}
          hint={t("regrade.noteHint")}
          maxLength={MAX_REASON}
          value={note}
          onChange={setNote}
        />
      )}
      <ErrorNotice error={preview.error ?? apply.error} namespace="classes" />
      <DialogActions>
        <Button
          variant={apply.data ? "primary" : "quiet"}
          isDisabled={apply.isPending}
          onPress={close}
        >
          {t(apply.data ? "common:close" : "list.back")}
        </Button>
        {hasChanges && !apply.data && (
          <Button variant="primary" isPending={apply.isPending} onPress={() => apply.mutate()}>
            {t("regrade.apply")}
          </Button>
        )}
      </DialogActions>
    </Dialog>
  );
}

function Changes({ changes }: { changes: Schemas["PastRegrade"] | Schemas["Regrade"] }) {
  const { t } = useTranslation(["classes", "quiz"]);
  return (
    <>
      {changes.questions.map(({ id, text, change, key_before, key }) => (
        <div key={id + change}>
          <RichText text={text || t("quiz:picture.alt")} />
          <Hint>
            <RichText
              text={t(`regrade.changes.${change}`, {
                before: key_before.join("; "),
                after: key.join("; "),
              })}
            />
          </Hint>
        </div>
      ))}
      {changes.pass_mark_changed && <p>{t("regrade.passMark")}</p>}
    </>
  );
}

function Consequences({ found }: { found: Schemas["Regrade"] }) {
  const { t } = useTranslation(["classes", "quiz"]);
  const words = useResultWords();
  const { pupils, under_way, unfit, bank, applied } = found;
  const shown = (mark: Schemas["Mark"] | null) =>
    mark ? (
      <>
        <strong>{words.percent(mark.percent)}</strong>
        {mark.passed != null && <Hint>{words.verdict(mark)}</Hint>}
      </>
    ) : (
      "–"
    );
  const counts = {
    up: pupils.filter(({ before, after }) => (after?.percent ?? 0) > (before?.percent ?? 0)).length,
    down: pupils.filter(({ before, after }) => (after?.percent ?? 0) < (before?.percent ?? 0))
      .length,
    gained: pupils.filter(({ before, after }) => after?.passed && !before?.passed).length,
    lost: pupils.filter(({ before, after }) => before?.passed && !after?.passed).length,
  };
  return (
    <>
      <Notice tone={counts.lost ? "caution" : applied ? "success" : "note"} role="status">
        {t("regrade.marks", counts)}{" "}
        {counts.gained + counts.lost > 0 && t("regrade.passes", counts)}
      </Notice>
      {pupils.length > 0 && (
        <Paged entries={pupils}>
          {(page) => (
            <Table
              caption={t("regrade.whose")}
              columns={["results.pupil", "regrade.before", "regrade.after"].map((key) => ({
                title: t(key),
              }))}
              rows={page.map(({ pupil, before, after, is_overridden }) => [
                <>
                  {nameOf(pupil)}
                  {is_overridden && <Hint>{t("regrade.overridden")}</Hint>}
                </>,
                shown(before),
                shown(after),
              ])}
            />
          )}
        </Paged>
      )}
      {under_way > 0 && <Hint>{t("regrade.underWay", { number: under_way })}</Hint>}
      {unfit > 0 && <Notice tone="caution">{t("regrade.unfit", { number: unfit })}</Notice>}
      {bank !== "unchanged" && <Hint>{t(`regrade.bank.${bank}`)}</Hint>}
    </>
  );
}

export function RegradeTrail({ regrades }: { regrades: Schemas["PastRegrade"][] }) {
  const { t } = useTranslation("classes");
  const { dayAndTime } = useDates();
  if (regrades.length === 0) return null;
  return (
    <Card title={t("regrade.trail")}>
      {regrades.map((it, at) => (
        <div key={at}>
          <strong>
            {[dayAndTime(it.made_at), it.author, it.note].filter(Boolean).join(" · ")}
          </strong>
          <Changes changes={it} />
        </div>
      ))}
    </Card>
  );
}
