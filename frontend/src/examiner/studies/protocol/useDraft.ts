import type { Schemas } from "../../../api/client";
import { useKeptFields } from "../../shell/useKept";
import type { Study } from "../records";

export interface VisitDraft {
  opens: string;
  closes: string;
  battery: Schemas["BatteryTask"][];
}

/** The protocol with this examiner's unsaved edits, which every tab of the study can see. */
export function useDraft({ id, protocol }: Study) {
  const [fields, bind, form] = useKeptFields(`protocol.${id}`, {
    language: protocol.language,
    version: protocol.consent?.version ?? "",
    text: protocol.consent?.text ?? "",
    shuffled: protocol.counterbalance_order ?? true,
    allocation: protocol.allocation ?? "sequence",
    devices: protocol.devices ?? [],
    visits: protocol.visits.map((visit): VisitDraft => ({
      opens: String(visit.opens_day),
      closes: String(visit.closes_day),
      battery: visit.battery,
    })),
  });
  const edited = {
    language: fields.language,
    consent: { version: fields.version, text: fields.text },
    counterbalance_order: fields.shuffled,
    allocation: fields.allocation,
    devices: fields.devices,
    visits: fields.visits.map(({ opens, closes, battery }) => ({
      opens_day: Number(opens),
      closes_day: Number(closes),
      battery,
    })),
  };
  return { fields, bind, form, edited };
}
