import { type ReactNode, useEffect, useRef } from "react";
import { Form as AriaForm } from "react-aria-components";

import styles from "./Layout.module.css";

interface Props {
  /** Called once every field is valid, with the `value` of the button that was pressed. */
  onSubmit: (button: string | undefined) => void;
  /** Called whenever text is typed into any field. */
  onType?: () => void;
  children: ReactNode;
}

export function Form({ onSubmit, onType, children }: Props) {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => (form.current ? holdStill(form.current) : undefined), []);
  return (
    <AriaForm
      render={(props) => (
        <form
          {...props}
          onInput={({ nativeEvent }) => nativeEvent instanceof InputEvent && onType?.()}
        />
      )}
      ref={form}
      className={styles.stack}
      onSubmit={(event) => {
        event.preventDefault();
        const { submitter } = event.nativeEvent as SubmitEvent;
        onSubmit(submitter?.getAttribute("value") ?? undefined);
      }}
    >
      {children}
    </AriaForm>
  );
}

/** React Aria shows or clears a field's error on this event. */
const recheck = (field: EventTarget) => field.dispatchEvent(new Event("change"));

/**
 * A field is checked when it is left, which is in the middle of a click on something else. An error
 * that came or went then would move that thing from under the pointer. So an error goes as soon as
 * it is corrected, and a new one waits for the end of the click.
 */
function holdStill(form: HTMLFormElement): () => void {
  const watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  let isPressing = false;
  let left: EventTarget | null = null;

  function onInput() {
    setTimeout(() => form.querySelectorAll("input[aria-invalid=true]").forEach(recheck));
  }
  function onChange(event: Event) {
    const { target } = event;
    if (!isPressing || !(target instanceof HTMLInputElement)) return;
    if (!["text", "password"].includes(target.type)) return;
    event.stopPropagation();
    left = target;
  }
  function onRelease() {
    const field = left;
    [isPressing, left] = [false, null];
    if (field) setTimeout(() => recheck(field));
  }

  form.addEventListener("input", onInput, options);
  form.addEventListener("change", onChange, options);
  addEventListener("mousedown", () => (isPressing = true), options);
  for (const end of ["mouseup", "keydown"]) addEventListener(end, onRelease, options);
  return () => watching.abort();
}
