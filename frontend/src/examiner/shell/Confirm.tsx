import { type ReactNode, useState } from "react";

import { Button, type ButtonLook } from "../../ui/Button";
import { useIsReader } from "../access/readers";
import { useChange } from "../api";
import { FormDialog } from "./FormDialog";

interface Props<Output> {
  /** Of the button, the dialog and its confirmation. */
  label: string;
  /** Whom or what it is about, where a list has many such buttons. */
  subject?: string;
  variant?: ButtonLook["variant"];
  namespace: string;
  action: () => Promise<Output>;
  onDone?: (output: Output) => void;
  /** What will happen. */
  children: ReactNode;
}

/** A button for a change that cannot be taken back. */
export function Confirm<Output>({ label, subject, action, onDone, ...props }: Props<Output>) {
  const [isOpen, setOpen] = useState(false);
  const change = useChange(action, (output) => {
    setOpen(false);
    onDone?.(output);
  });
  if (useIsReader()) return null;
  const title = subject ? `${label}: ${subject}` : label;
  return (
    <>
      <Button
        variant={props.variant}
        aria-label={title}
        onPress={() => {
          change.reset();
          setOpen(true);
        }}
      >
        {label}
      </Button>
      {isOpen && (
        <FormDialog
          title={title}
          change={change}
          namespace={props.namespace}
          submitLabel={label}
          isDestructive
          onSubmit={() => change.mutate()}
          onClose={() => setOpen(false)}
        >
          <p>{props.children}</p>
        </FormDialog>
      )}
    </>
  );
}
