import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Checkbox } from "../../ui/Checkbox";
import { SelectField } from "../../ui/Field";
import { Columns } from "../../ui/Layout";

export type Noted = Required<Pick<Schemas["SittingChange"], "hand" | "circumstances">>;

const HANDS = ["right", "left", "both"] as const;
const CIRCUMSTANCES = [
  "glasses",
  "glasses_missing",
  "hearing_aid",
  "non_preferred_hand",
  "second_language",
  "interpreter",
  "companion",
  "medication",
] as const;

interface Props extends Noted {
  onChange: (change: Partial<Noted>) => void;
}

export function Circumstances({ hand, circumstances, onChange }: Props) {
  const { t } = useTranslation("sittings");
  return (
    <>
      <SelectField
        label={t("hand.label")}
        options={[
          { value: "", label: t("hand.unknown") },
          ...HANDS.map((value) => ({ value, label: t(`hand.${value}`) })),
        ]}
        value={hand ?? ""}
        onChange={(chosen) => onChange({ hand: chosen || null })}
      />
      <div role="group" aria-label={t("circumstances.label")}>
        <Columns>
          {[CIRCUMSTANCES.slice(0, 4), CIRCUMSTANCES.slice(4)].map((column) => (
            <div key={column[0]}>
              {column.map((name) => (
                <Checkbox
                  key={name}
                  label={t(`circumstances.${name}`)}
                  checked={circumstances.includes(name)}
                  onChange={(isOn) =>
                    onChange({
                      circumstances: CIRCUMSTANCES.filter((it) =>
                        it === name ? isOn : circumstances.includes(it),
                      ),
                    })
                  }
                />
              ))}
            </div>
          ))}
        </Columns>
      </div>
    </>
  );
}
