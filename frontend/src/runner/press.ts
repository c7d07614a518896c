import type { KeyboardEvent, MouseEvent, PointerEvent } from "react";

import type { Gesture } from "./session/types";

/** Longer than a busy page keeps an event waiting. */
const OLDEST_EVENT_MS = 5000;
/** Browsers round the two clocks separately. */
const ROUNDING_MS = 100;

/** When it happened. iOS has been reported to stamp key events with 0, so a stamp is checked. */
export function timeOf({ timeStamp }: Event): number {
  const age = performance.now() - timeStamp;
  const isPlausible = timeStamp > 0 && age > -ROUNDING_MS && age < OLDEST_EVENT_MS;
  return isPlausible ? timeStamp : performance.now();
}

/**
 * Props for a button that answers on contact. Waiting for the release would add to response times,
 * and would lose the long or sliding presses of small children and of people with a tremor.
 */
export function onContact(act: (gesture: Gesture) => void) {
  return {
    onPointerDown({ button, pointerType, nativeEvent }: PointerEvent) {
      const input = pointerType === "touch" || pointerType === "pen" ? pointerType : "mouse";
      if (button === 0) act({ time: timeOf(nativeEvent), input });
    },
    onKeyDownCapture(event: KeyboardEvent) {
      // A key that is held down would press the button again and again.
      if (event.repeat && (event.key === "Enter" || event.key === " ")) event.preventDefault();
    },
    onClick({ detail, nativeEvent }: MouseEvent) {
      // A click that no pointer made comes from a key or a switch.
      const pointed = detail > 0 || ("pointerType" in nativeEvent && nativeEvent.pointerType);
      if (!pointed) act({ time: timeOf(nativeEvent), input: "keyboard" });
    },
  };
}

export const now = (): Gesture => ({ time: performance.now() });
