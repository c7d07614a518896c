import { useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { Hint } from "../../ui/Layout";
import { LongTextField } from "../../ui/LongTextField";
import { PlainText } from "../../ui/PlainText";
import { useIsReader } from "../access/readers";
import { useChange } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";
import { UnsavedGuard } from "../shell/UnsavedGuard";
import { changeSitting, type Sitting } from "./records";

const PAUSE_MS = 1200;
const LENGTHS = { question: 600, remarks: 600, conclusion: 3000, family_words: 3000 };

interface Props {
  sitting: Sitting;
  name: keyof typeof LENGTHS;
  rows: number;
}

/** Saved as it is typed. The browser must keep nothing about a person, and a sign-in can lapse. */
export function SavedText({ sitting, name, rows }: Props) {
  const { t } = useTranslation("sittings");
  // Only while it is being edited, so that otherwise it follows the server.
  const [typed, setTyped] = useState<string | null>(null);
  const [isLeft, setLeft] = useState(false);
  // One at a time, so that an earlier text cannot arrive after a later one.
  const lastSent = useRef<Promise<unknown>>(Promise.resolve());
  const save = useChange((text: string) => {
    const send = () => changeSitting(sitting.id, { [name]: text });
    return (lastSent.current = lastSent.current.then(send, send));
  });
  const isSaved = typed === null || (save.isSuccess && save.variables === typed);
  if (isSaved && isLeft && typed !== null) setTyped(null);

  const isUnsent = !isSaved && !(save.isPending && save.variables === typed);
  const flush = () => isUnsent && save.mutate(typed);
  const latestFlush = useRef(flush);
  latestFlush.current = flush;
  useEffect(() => {
    if (isSaved || save.isPending) return;
    const timer = setTimeout(() => latestFlush.current(), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed, isSaved, save.isPending]);

  if (useIsReader()) {
    const text = sitting[name];
    return (
      text && (
        <div>
          <Hint>{t(name)}</Hint>
          <PlainText text={text} />
        </div>
      )
    );
  }
  return (
    <div
      onFocus={() => setLeft(false)}
      onBlur={() => {
        setLeft(true);
        flush();
      }}
    >
      <LongTextField
        label={t(name)}
        hint={`${t("common:notes.noNames")} ${isSaved ? t("saved") : t("saving")}`}
        value={typed ?? sitting[name] ?? ""}
        onChange={setTyped}
        maxLength={LENGTHS[name]}
        rows={rows}
      />
      <ErrorNotice error={save.error} namespace="sittings" />
      <UnsavedGuard when={isUnsent} />
    </div>
  );
}
