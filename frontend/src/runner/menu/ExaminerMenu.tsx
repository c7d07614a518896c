import { ArrowRight, NotebookPen, OctagonX, Pause, Play, SkipForward } from "lucide-react";
import { useState } from "react";

import { STOP_REASONS } from "../../api/stopReasons";
import { Button } from "../../ui/Button";
import { Choices, type Choice } from "../../ui/Choices";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { isBodiless, screenOf } from "../console/screen";
import { now } from "../press";
import type { Run, RunState, Showing } from "../session/run";
import type { Ticket } from "../session/ticket";
import type { Action, SkipReason } from "../session/types";
import { NoteDialog } from "./NoteDialog";
import { useExaminerTexts } from "./useExaminerTexts";

const SKIP_REASONS: SkipReason[] = ["unable", "disturbed"];

interface Props {
  run: Run;
  state: RunState;
  showing: Showing;
  ticket: Ticket;
  close: () => void;
}

export function ExaminerMenu({ run, state, showing, ticket, close }: Props) {
  const { t } = useExaminerTexts();
  const [asking, setAsking] = useState<"skip" | "stop" | "note" | null>(null);
  const back = () => setAsking(null);
  const { kind } = showing.item;
  const open = showing.stage === "open" && !showing.gate && !state.paused;
  const bodiless = isBodiless(showing.item);

  const stop = kind === "statement" ? "stop_questionnaire" : "stop";

  function control(action: Pick<Action, "event" | "stop">) {
    run.control(action, now());
    close();
  }

  function leaveItem(action: Pick<Action, "skip" | "proceed">) {
    run.leave(action, now());
    close();
  }

  if (asking === "note") {
    return <NoteDialog ticket={ticket} itemId={screenOf(state).item_id ?? null} close={close} />;
  }
  if (asking === "skip") {
    const reasons = SKIP_REASONS.map((value) => ({
      value,
      label: t(`skip.${value}`),
      description: t(`skip.${value}_scoring`),
    }));
    return <Ask about="skip" reasons={reasons} back={back} act={(skip) => leaveItem({ skip })} />;
  }
  if (asking === "stop") {
    const reasons = STOP_REASONS.map((value) => ({ value, label: t(`stop.${value}`) }));
    return <Ask about={stop} reasons={reasons} back={back} act={(stop) => control({ stop })} />;
  }

  return (
    <Dialog title={t("menu.title")} onClose={close}>
      {kind === "practice_review" && <p>{t("menu.review")}</p>}
      {!state.saved && !state.reachable && <p>{t("menu.unsent")}</p>}
      {open && bodiless && (
        <Button variant="primary" size="large" onPress={() => leaveItem({ proceed: true })}>
          <ArrowRight /> {t(`menu.leave_${kind}`)}
        </Button>
      )}
      {state.paused ? (
        <Button variant="primary" size="large" onPress={() => control({ event: "resume" })}>
          <Play /> {t("menu.resume")}
        </Button>
      ) : (
        <Button size="large" onPress={() => control({ event: "pause" })}>
          <Pause /> {t("menu.pause")}
        </Button>
      )}
      {/* A statement has its own way to skip, and no score that a reason could change. */}
      {open && !bodiless && kind !== "statement" && (
        <Button size="large" onPress={() => setAsking("skip")}>
          <SkipForward /> {t("skip.title")}
        </Button>
      )}
      <Button size="large" onPress={() => setAsking("note")}>
        <NotebookPen /> {t("note.title")}
      </Button>
      <Button size="large" onPress={() => setAsking("stop")}>
        <OctagonX /> {t(`${stop}.title`)}
      </Button>
      <Button variant="quiet" onPress={close}>
        {t("common:close")}
      </Button>
    </Dialog>
  );
}

interface AskProps<Reason> {
  about: "skip" | "stop" | "stop_questionnaire";
  reasons: Choice<Reason>[];
  act: (reason: Reason) => void;
  back: () => void;
}

function Ask<Reason extends string>({ about, reasons, act, back }: AskProps<Reason>) {
  const { t } = useExaminerTexts();
  const [reason, setReason] = useState<Reason | null>(null);
  return (
    <Dialog title={t(`${about}.title`)} onClose={back}>
      <p>{t(`${about}.effect`)}</p>
      <Choices label={t("menu.reason")} choices={reasons} value={reason} onChange={setReason} />
      <DialogActions>
        <Button onPress={back}>{t("common:cancel")}</Button>
        <Button
          variant={about === "skip" ? "primary" : "danger"}
          isDisabled={reason === null}
          onPress={() => reason && act(reason)}
        >
          {t(`${about}.confirm`)}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
