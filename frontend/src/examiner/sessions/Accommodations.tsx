import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Switch } from "../../ui/Switch";

type Accommodation = NonNullable<Schemas["NewSession"]["accommodations"]>[number];

interface Props {
  value: Accommodation[];
  onChange: (value: Accommodation[]) => void;
}

export function Accommodations({ value, onChange }: Props) {
  const { t } = useTranslation("sessions");
  return (["centred", "larger"] as const).map((name) => (
    <Switch
      key={name}
      label={t(`accommodations.${name}`)}
      hint={t(`accommodations.${name}Hint`)}
      isSelected={value.includes(name)}
      onChange={(isOn) => onChange(isOn ? [...value, name] : value.filter((it) => it !== name))}
    />
  ));
}
