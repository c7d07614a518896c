import { useRef } from "react";
import { Button as AriaButton, type ButtonProps } from "react-aria-components";

import styles from "./Button.module.css";
import { classes } from "./classes";

export interface ButtonLook {
  variant?: "primary" | "secondary" | "quiet" | "danger";
  size?: "normal" | "large" | "icon";
}

/** For a link that should look like a button. */
export function buttonClass({ variant = "secondary", size = "normal" }: ButtonLook = {}): string {
  return classes(styles.button, styles[variant], styles[size]);
}

export function Button({
  variant,
  size,
  className,
  isPending,
  onPress,
  ...props
}: ButtonProps & ButtonLook & { className?: string }) {
  // A quick server has answered the first half of a double click before the second comes.
  const clicks = useRef({ hasHadOne: false, isSecond: false });
  const sendsRequest = isPending !== undefined || props.type === "submit";
  // React Aria's own pending state leaves an unlabelled announcement behind once the button goes.
  return (
    <AriaButton
      {...props}
      aria-disabled={isPending || undefined}
      // As it does when the first click finds a field that must be corrected.
      onBlur={() => (clicks.current.hasHadOne = false)}
      onClickCapture={(event) => {
        const isSecond = sendsRequest && clicks.current.hasHadOne && event.detail > 1;
        clicks.current = { hasHadOne: true, isSecond };
        if (isSecond) event.preventDefault();
      }}
      onPress={(event) => {
        const isRepeated = clicks.current.isSecond && event.pointerType !== "keyboard";
        if (!isPending && !isRepeated) onPress?.(event);
      }}
      className={classes(buttonClass({ variant, size }), className)}
    />
  );
}
