import type { ComponentType } from "react";

import type { Schemas } from "../api/client";
import { folderOf } from "../instruments/quiz/name";

export type StartOptionValues = Record<string, unknown>;

/** The default export of `src/instruments/<name>/examiner.tsx`. */
export interface InstrumentPlugin {
  /** Decorative. It fills the square that it is put in. */
  Icon: ComponentType;
  /** Interactive additions to a report, by the id of the section that they follow. */
  reportTools?: Record<string, ComponentType<{ report: Schemas["Report"] }>>;
  /** The open item, as the examiner's console shows it. */
  LiveItem?: ComponentType<{ item: Schemas["Item"] }>;
  /** Fields for the start screen's "More options". The value starts empty and is sent as `options`. */
  StartOptions?: ComponentType<{
    value: StartOptionValues;
    policy: string;
    onChange: (value: StartOptionValues) => void;
  }>;
  /** Drops the options that a newly chosen policy does not allow. */
  optionsUnder?: (policy: string, value: StartOptionValues) => StartOptionValues;
  /** Comes before the others of its family, and so is what a new device offers first. */
  leads?: boolean;
}

const plugins = import.meta.glob<InstrumentPlugin>("../instruments/*/examiner.tsx", {
  eager: true,
  import: "default",
});

export function pluginFor(instrument: string): InstrumentPlugin | undefined {
  return plugins[`../instruments/${folderOf(instrument)}/examiner.tsx`];
}
