import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { forgetUnanswered } from "../../api/idempotency";
import { Button } from "../../ui/Button";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Form } from "../../ui/Form";
import { ErrorNotice } from "./ErrorNotice";
import { DiscardDialog, UnsavedGuard } from "./UnsavedGuard";

interface Props {
  title: string;
  /** The state of the `useChange` that `onSubmit` starts. */
  change: { isPending: boolean; isSuccess: boolean; error: unknown };
  /** Where the texts for its error codes are. */
  namespace?: string;
  submitLabel?: string;
  isDestructive?: boolean;
  /** A second submit button, whose `value` reaches `onSubmit`. */
  otherButton?: ReactNode;
  onSubmit: (button: string | undefined) => void;
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({ change, onClose, ...props }: Props) {
  const { t } = useTranslation();
  const [hasTyped, setTyped] = useState(false);
  const [isLeaving, setLeaving] = useState(false);
  useEffect(() => forgetUnanswered, []);
  // What is typed to confirm a deletion is no work.
  const isUnsaved = hasTyped && !props.isDestructive && !change.isPending && !change.isSuccess;
  return (
    <Dialog title={props.title} onClose={isUnsaved ? () => setLeaving(true) : onClose}>
      <Form
        onType={() => setTyped(true)}
        onSubmit={(button) => change.isPending || props.onSubmit(button)}
      >
        {/* Enter in a field presses the first submit button, which must act as the main one. */}
        {props.otherButton && <button type="submit" hidden />}
        {props.children}
        <ErrorNotice error={change.error} namespace={props.namespace} />
        <DialogActions>
          <Button variant="quiet" onPress={onClose}>
            {t("cancel")}
          </Button>
          {props.otherButton}
          <Button
            type="submit"
            variant={props.isDestructive ? "danger" : "primary"}
            isPending={change.isPending}
          >
            {props.submitLabel ?? t("save")}
          </Button>
        </DialogActions>
      </Form>
      <UnsavedGuard when={isUnsaved} />
      {isLeaving && <DiscardDialog onDiscard={onClose} onStay={() => setLeaving(false)} />}
    </Dialog>
  );
}
