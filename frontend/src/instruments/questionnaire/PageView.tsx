import { ArrowLeft, ArrowRight } from "lucide-react";
import { type FormEvent, useCallback, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import type { Language } from "../../i18n/languages";
import { now, useLastInput } from "../../runner/press";
import { useAutosave } from "../../runner/useAutosave";
import { Button } from "../../ui/Button";
import { Progress } from "../../ui/Progress";
import type { ItemViewProps } from "../plugin";
import { PictureSource } from "../quiz/content/Picture";
import { RichText } from "../quiz/content/RichText";
import { readPicture } from "../quiz/sessionApi";
import { ItemField } from "./ItemField";
import styles from "./questionnaire.module.css";
import { BLANK, entryOf, faultOf, replyOf } from "./replies";

export function PageView({ item, ticket, active, send, answer, dismiss }: ItemViewProps) {
  const { t, i18n } = useTranslation("questionnaire");
  const language = i18n.language as Language;
  const page = item.questionnaire as Schemas["QuestionnairePage"];
  const [entries, setEntries] = useState(
    () => new Map(page.replies.map((reply) => [reply.id, entryOf(reply, language)])),
  );
  const [showsFaults, setShowsFaults] = useState(false);
  const [input, noticing] = useLastInput();
  const form = useRef<HTMLFormElement>(null);
  const pictures = useCallback((id: string) => readPicture(ticket, id), [ticket]);
  const rows = page.items.map((each) => {
    const entry = entries.get(each.id) ?? BLANK;
    return { each, entry, fault: faultOf(each, entry, language) };
  });
  const replies = rows.flatMap(({ each, entry }) => replyOf(each, entry, language) ?? []);

  // A page that is never finished still counts as far as it got, and a flagged answer is seen.
  useAutosave(JSON.stringify(replies), active, () =>
    send({ page: { replies, then: "stay" } }, { ...now(), input: input.current }),
  );

  function leave(then: "next" | "back") {
    if (!active) return;
    answer({ page: { replies, then } }, { ...now(), input: input.current });
    dismiss();
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    const faulty = rows.findIndex(({ fault }) => fault);
    if (faulty < 0) return leave("next");
    setShowsFaults(true);
    const row = form.current?.querySelectorAll("fieldset")[faulty];
    row?.querySelector<HTMLElement>("input, textarea")?.focus({ preventScroll: true });
    row?.scrollIntoView({ block: "center" });
  }

  return (
    <form
      ref={form}
      noValidate
      className={styles.page}
      data-matrix={rows.length > 1 || undefined}
      onSubmit={submit}
      {...noticing}
    >
      <div className={styles.progress}>
        <Progress label={t(`about.${page.respondent}`)} share={page.progress} />
      </div>
      {page.heading && (
        <h2 className={styles.heading}>
          <RichText text={page.heading} />
        </h2>
      )}
      <PictureSource value={pictures}>
        {rows.map(({ each, entry, fault }) => (
          <ItemField
            key={each.id}
            item={each}
            entry={entry}
            fault={showsFaults ? fault : undefined}
            onChange={(changed) => setEntries((all) => new Map(all).set(each.id, changed))}
          />
        ))}
      </PictureSource>
      <div className={styles.actions}>
        {page.can_go_back && (
          <Button size="large" onPress={() => leave("back")}>
            <ArrowLeft />
            {t("back")}
          </Button>
        )}
        <Button type="submit" variant="primary" size="large">
          {t("next")}
          <ArrowRight />
        </Button>
      </div>
    </form>
  );
}
