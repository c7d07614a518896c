import type { ComponentProps } from "react";

import { TextField } from "../ui/Field";

type Props = Pick<ComponentProps<typeof TextField>, "label" | "hint" | "value" | "onChange">;

/** A code stands for its holder, so the browser must not keep it, correct it or send it off. */
export function CodeField(props: Props) {
  return (
    <TextField
      {...props}
      isRequired
      maxLength={40}
      autoComplete="off"
      autoCorrect="off"
      spellCheck="false"
    />
  );
}
