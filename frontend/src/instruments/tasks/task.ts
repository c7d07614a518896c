import type { ComponentType, ReactNode } from "react";

import type { Schemas } from "../../api/client";
import type { Display } from "./blockRunner";

export type Block = Schemas["TaskBlock"];
export type Trial = Schemas["TaskTrial"];
export type Feedback = "right" | "wrong" | "missed";

/** A square of the field, which is 100 units each way, by its centre. */
export interface Place {
  x: number;
  y: number;
  size: number;
}

export interface PictureProps {
  display: Display["name"];
  trial: Trial;
}

/** One beat of a tutorial's scene. */
export interface Moment extends PictureProps {
  press?: number;
  feedback?: Feedback;
  /** Drawn instead of the task's picture. */
  drawing?: ReactNode;
}

/** All that differs between tasks on the screen. Texts are in the namespace `name`. */
export interface Task {
  name: string;
  /** SVG content, white on black. */
  Picture: ComponentType<PictureProps>;
  /** For each response, the `KeyboardEvent.code`s, which are the same on every layout. */
  keys: string[][];
  /** Buttons in a row under the field, by their faces, or over the things that are chosen. */
  pads: ReactNode[] | ((count: number) => Place[]);
  /** How far its picture can be enlarged within the field, for someone who needs that. */
  magnification?: number;
  /** Shown before a block, in the field. */
  Reminder?: ComponentType<{ block: Block }>;
  /** Whether the last of the responses earns positive feedback, if `rewarded` does not say. */
  isRight?: (trials: Trial[], responses: (number | null)[]) => boolean;
  tutorial: Record<string, Moment[]>;
}

export function feedbackFor(task: Task, trials: Trial[], responses: (number | null)[]): Feedback {
  const response = responses.at(-1) ?? null;
  const rewarded = trials[responses.length - 1]?.rewarded ?? null;
  if (task.isRight ? task.isRight(trials, responses) : response === rewarded) return "right";
  return response === null ? "missed" : "wrong";
}
