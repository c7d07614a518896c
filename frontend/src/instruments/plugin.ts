import type { ComponentType } from "react";

import type { Ticket } from "../runner/session/ticket";
import type { Action, Gesture, Item, Outcome } from "../runner/session/types";

/** A view is mounted afresh for each item, and keeps its own state until the item is dismissed. */
export interface ItemViewProps {
  /** As it stood when it appeared. */
  item: Item;
  /** What the server last said is open, which may be the next item, and its `performance.now()`. */
  latest: { item: Item | null; heardAt: number; reachable: boolean };
  /** For fetching what the item refers to. */
  ticket: Ticket;
  /** False during the early-tap guard, a pause and the examiner's menu. */
  active: boolean;
  /** The server's verdict on the latest step that it has seen. */
  outcome: Outcome | null;
  /** True from `answer` on, unless the server hands the answer back with a `refusal` code. */
  answered: boolean;
  refusal: string | null;
  /** The item's clock at an event's timestamp. */
  elapsedAt: (time: number) => number;
  /** A step that leaves the item open. */
  send: (action: Action, gesture: Gesture) => void;
  /** An answer that may still change. The server takes it as given, and shows the item again. */
  draft: (action: Action, gesture: Gesture) => void;
  /** The item's last step. */
  answer: (action: Action, gesture: Gesture) => void;
  /** After `answer`, when any feedback has been seen. */
  dismiss: () => void;
}

export interface Scene {
  /** The caption is `tutorial.<id>` in the instrument's locale files; `<b>` stresses a word. */
  id: string;
  /** The demonstration is drawn once for each beat, from 0, about a second apart. */
  beats: number;
  Demonstration: ComponentType<{ beat: number }>;
}

/** The default export of `instruments/<name>/runner.tsx`. `locales/` is the namespace `<name>`. */
export interface RunnerPlugin {
  /** By `item.kind`. */
  views: Record<string, ComponentType<ItemViewProps>>;
  tutorial: Scene[];
}
