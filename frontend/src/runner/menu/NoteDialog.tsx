import { useState } from "react";

import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";
import { NoteTaker } from "../../ui/NoteTaker";
import { addNote, type Fate } from "../console/notes";
import type { Ticket } from "../session/ticket";
import { useExaminerTexts } from "./useExaminerTexts";

const TONES = { sent: "success", waiting: "caution", refused: "danger" } as const;

interface Props {
  ticket: Ticket;
  itemId: string | null;
  close: () => void;
}

/** Earlier notes are never shown here, where the test-taker could read them. */
export function NoteDialog({ ticket, itemId, close }: Props) {
  const { t, language } = useExaminerTexts();
  const [fate, setFate] = useState<Fate>();
  const [isUnsaved, setUnsaved] = useState(false);
  return (
    <Dialog title={t("note.title")} onClose={isUnsaved ? undefined : close}>
      <NoteTaker
        itemId={itemId}
        language={language}
        onUnsaved={setUnsaved}
        onNote={async (note) => {
          setFate(undefined);
          const outcome = await addNote(ticket, note);
          setFate(outcome);
          return outcome !== "refused";
        }}
      />
      {fate && (
        <Notice tone={TONES[fate]} role="status">
          {t(`note.${fate}`)}
        </Notice>
      )}
      <DialogActions>
        <Button variant={isUnsaved ? "quiet" : "primary"} onPress={close}>
          {isUnsaved ? t("note.discard") : t("note.done")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
