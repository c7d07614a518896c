import { useTranslation } from "react-i18next";

import { TextField } from "../../ui/Field";
import { useLanguage } from "../shell/language";
import { readDecimal } from "../../i18n/numbers";

interface Props {
  label: string;
  hint?: string;
  value: string;
  onChange: (value: string) => void;
}

interface DecimalProps extends Props {
  isRequired?: boolean;
  range?: { min: number; max: number };
}

export function DecimalField({ range, ...props }: DecimalProps) {
  const { t } = useTranslation("banks");
  const language = useLanguage();
  function validate(text: string) {
    const number = readDecimal(text, language);
    if (text.trim() === "") return props.isRequired ? t("common:field.required") : null;
    if (Number.isNaN(number)) return t("number.unreadable");
    return range && (number < range.min || number > range.max) ? t("number.range", range) : null;
  }
  return <TextField {...props} autoComplete="off" validate={validate} />;
}
