import { useBlocker } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { currentSignIn } from "../../api/signIn";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";

/** Signing out must never wait for an answer. */
const isSignedIn = () => currentSignIn() !== null;

/**
 * While `when` holds, a link, Back, a reload or closing the tab asks first. Work that would take
 * long to redo belongs in `useKeptFields` instead, which also outlives an idle sign-out.
 */
export function UnsavedGuard({ when }: { when: boolean }) {
  const { status, proceed, reset } = useBlocker({
    shouldBlockFn: isSignedIn,
    enableBeforeUnload: isSignedIn,
    disabled: !when,
    withResolver: true,
  });
  return status === "blocked" && <DiscardDialog onDiscard={proceed} onStay={reset} />;
}

export function DiscardDialog(props: { onDiscard: () => void; onStay: () => void }) {
  const { t } = useTranslation("shell");
  return (
    <Dialog title={t("unsaved.title")} onClose={props.onStay}>
      <p>{t("unsaved.text")}</p>
      <DialogActions>
        <Button variant="quiet" onPress={props.onDiscard}>
          {t("unsaved.discard")}
        </Button>
        <Button variant="primary" autoFocus onPress={props.onStay}>
          {t("unsaved.stay")}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
