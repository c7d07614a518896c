import { useId } from "react";

import { Checkbox } from "./Checkbox";
import field from "./Field.module.css";

interface Props<Value> {
  label: string;
  choices: { value: Value; label: string }[];
  value: Value[];
  onChange: (value: Value[]) => void;
  /** The last tick cannot be taken off. */
  needsOne?: boolean;
}

export function Checkboxes<Value extends string | number>(props: Props<Value>) {
  const { label, choices, value, onChange, needsOne } = props;
  const id = useId();
  function toggle(toggled: Value, on: boolean) {
    const ticked = choices
      .map((it) => it.value)
      .filter((it) => (it === toggled ? on : value.includes(it)));
    if (ticked.length > 0 || !needsOne) onChange(ticked);
  }
  return (
    <div role="group" aria-labelledby={id}>
      <p id={id} className={field.label}>
        {label}
      </p>
      {choices.map((it) => (
        <Checkbox
          key={it.value}
          label={it.label}
          checked={value.includes(it.value)}
          onChange={(on) => toggle(it.value, on)}
        />
      ))}
    </div>
  );
}
