import { type KeyboardEvent, type MouseEvent, type PointerEvent, useRef } from "react";

import type { Gesture, InputKind } from "./session/types";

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

const inputOf = ({ pointerType }: PointerEvent): InputKind =>
  pointerType === "touch" || pointerType === "pen" ? pointerType : "mouse";

/** How a form was last used, and the props by which the form notices. */
export function useLastInput() {
  const input = useRef<InputKind>("keyboard");
  const noticing = {
    onKeyDownCapture: () => (input.current = "keyboard"),
    onPointerDownCapture: (event: PointerEvent) => (input.current = inputOf(event)),
  };
  return [input, noticing] as const;
}

/**
 * Props for a button that answers on contact. Waiting for the release would add to response times,
 * and would lose the long or sliding presses of small children and of people with a tremor.
 */
export function onContact(act: (gesture: Gesture) => void) {
  return {
    onPointerDown(event: PointerEvent) {
      if (event.button === 0) act({ time: timeOf(event.nativeEvent), input: inputOf(event) });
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
