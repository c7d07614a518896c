import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../api/client";
import { Button } from "./Button";
import { Row } from "./Layout";
import { LongTextField } from "./LongTextField";

const BEHAVIOURS = ["distracted", "tired", "prompted", "impulsive"] as const;

interface Props {
  /** The item on screen. A typed note keeps the one from when its typing began. */
  itemId: string | null;
  /** Resolves to false if the note was not taken, which then stays in its field. */
  onNote: (note: Schemas["NewObservation"]) => Promise<boolean>;
  onUnsaved?: (isUnsaved: boolean) => void;
  language?: string;
}

/** The same on the examiner's console and behind the padlock. */
export function NoteTaker({ itemId, onNote, onUnsaved, language }: Props) {
  const { t } = useTranslation("common", { lng: language });
  const [typed, setTyped] = useState({ text: "", item_id: itemId });
  const [isSending, setSending] = useState(false);

  function type(text: string) {
    setTyped({ text, item_id: typed.text ? typed.item_id : itemId });
    onUnsaved?.(text.trim() !== "");
  }

  async function send(note: Schemas["NewObservation"]) {
    setSending(true);
    if ((await onNote(note).finally(() => setSending(false))) && note.text) type("");
  }

  return (
    <>
      <div role="group" aria-label={t("notes.oneTap")}>
        <Row>
          {BEHAVIOURS.map((behaviour) => (
            <Button
              key={behaviour}
              isPending={false}
              onPress={() => void onNote({ behaviour, item_id: itemId })}
            >
              {t(`notes.behaviours.${behaviour}`)}
            </Button>
          ))}
        </Row>
      </div>
      <LongTextField
        label={t("notes.label")}
        hint={t("notes.noNames")}
        value={typed.text}
        onChange={type}
        maxLength={1000}
        rows={2}
      />
      <Row>
        <Button
          isDisabled={!typed.text.trim()}
          isPending={isSending}
          onPress={() => void send(typed)}
        >
          {t("notes.add")}
        </Button>
      </Row>
    </>
  );
}
