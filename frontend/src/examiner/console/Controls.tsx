import { useMutation } from "@tanstack/react-query";
import { ArrowRight, CircleStop, Pause, Play, SkipForward } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { type Schemas, unwrap } from "../../api/client";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Hint, Row } from "../../ui/Layout";
import { Notice } from "../../ui/Notice";
import { api } from "../api";
import { StopDialog } from "../sessions/StopDialog";
import { ErrorNotice } from "../shell/ErrorNotice";

type Command = Schemas["Command"];

/** A little longer than the server holds a command for its device. */
const PATIENCE_MS = 7000;

interface Props {
  sessionId: string;
  live: Schemas["Console"];
  /** The one on the test-taker's screen. */
  item: Schemas["Item"] | null | undefined;
  canSkip: boolean;
  canStop: boolean;
}

function isDone({ action, item_id }: Command, { paused, progress }: Schemas["Console"]) {
  if (action === "pause" || action === "resume") return paused === (action === "pause");
  return progress?.item?.id !== item_id;
}

export function Controls({ sessionId, live, item, canSkip, canStop }: Props) {
  const { t } = useTranslation(["console", "runner", "sessions"]);
  const [asking, setAsking] = useState<"stop" | { skip: string }>();
  const [awaited, setAwaited] = useState<Command>();
  const [wasMissed, setMissed] = useState(false);
  const params = { path: { session_id: sessionId } };
  const send = useMutation({
    mutationFn: (body: Command) =>
      unwrap(api.PUT("/api/v1/sessions/{session_id}/console/command", { params, body })),
    onMutate(command) {
      setAwaited(command);
      setMissed(false);
      setAsking(undefined);
    },
    onError: () => setAwaited(undefined),
  });
  if (awaited && isDone(awaited, live)) setAwaited(undefined);
  useEffect(() => {
    if (!awaited) return;
    const timer = setTimeout(() => {
      setAwaited(undefined);
      setMissed(true);
    }, PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [awaited]);

  const turn = live.paused ? "resume" : "pause";
  const isBodiless = item?.kind === "instructions" || item?.kind === "practice_review";
  return (
    <>
      <Row>
        <Button
          variant="primary"
          isPending={awaited?.action === turn}
          onPress={() => send.mutate({ action: turn })}
        >
          {live.paused ? <Play /> : <Pause />}
          {t(`runner:menu.${turn}`)}
        </Button>
        {isBodiless ? (
          <Button
            isPending={awaited?.action === "proceed"}
            onPress={() => send.mutate({ action: "proceed", item_id: item.id })}
          >
            <ArrowRight />
            {t("proceed")}
          </Button>
        ) : (
          <Button
            isDisabled={!item || !canSkip}
            isPending={awaited?.action === "skip"}
            onPress={() => item && setAsking({ skip: item.id })}
          >
            <SkipForward />
            {t("runner:skip.confirm")}
          </Button>
        )}
        {canStop && (
          <Button onPress={() => setAsking("stop")}>
            <CircleStop />
            {t("runner:stop.confirm")}
          </Button>
        )}
      </Row>
      <ErrorNotice error={send.error} namespace="console" />
      {wasMissed && (
        <Notice tone="caution" role="alert">
          {t("missed")}
        </Notice>
      )}
      {asking === "stop" && (
        <StopDialog sessionId={sessionId} onClose={() => setAsking(undefined)} />
      )}
      {typeof asking === "object" && asking.skip === live.progress?.item?.id && (
        <Dialog title={t("runner:skip.title")} onClose={() => setAsking(undefined)}>
          <p>{t("runner:skip.effect")}</p>
          {(["unable", "disturbed"] as const).map((reason) => (
            <div key={reason}>
              <Button onPress={() => send.mutate({ action: "skip", item_id: asking.skip, reason })}>
                {t(`runner:skip.${reason}`)}
              </Button>
              <Hint>{t(`runner:skip.${reason}_scoring`)}</Hint>
            </div>
          ))}
          <DialogActions>
            <Button variant="quiet" onPress={() => setAsking(undefined)}>
              {t("common:cancel")}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
