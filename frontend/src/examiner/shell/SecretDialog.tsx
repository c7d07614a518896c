import { Button } from "../../ui/Button";
import { CopyField } from "../../ui/CopyField";
import { Dialog, DialogActions } from "../../ui/Dialog";
import { Notice } from "../../ui/Notice";

type Props = Record<"title" | "warning" | "label" | "secret" | "done", string> & {
  onClose: () => void;
};

/** Escape does not close this one: the secret is never shown again. */
export function SecretDialog({ title, warning, label, secret, done, onClose }: Props) {
  return (
    <Dialog title={title}>
      <Notice tone="caution">{warning}</Notice>
      <CopyField label={label} value={secret} />
      <DialogActions>
        <Button variant="primary" onPress={onClose}>
          {done}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
