import { useTranslation } from "react-i18next";

import { WholeNumberField } from "../../ui/Field";
import { AGE_RANGE, type TestTaker } from "./records";

interface Typed {
  age: string;
  months: string;
}

export const typedAge = (taker?: TestTaker): Typed => ({
  age: String(taker?.age_years ?? ""),
  months: String(taker?.age_months ?? ""),
});

export const ageOf = ({ age, months }: Typed) => ({
  age_years: age === "" ? null : Number(age),
  age_months: age === "" || months === "" ? null : Number(months),
});

interface Props {
  bind: (name: keyof Typed) => { value: string; onChange: (value: string) => void };
  label: string;
  hint?: string;
  isRequired?: boolean;
  autoFocus?: boolean;
}

/** Two fields, for a row of `Columns`. There is no date of birth, which would identify someone. */
export function AgeFields({ bind, ...props }: Props) {
  const { t } = useTranslation();
  return (
    <>
      <WholeNumberField {...bind("age")} {...AGE_RANGE} {...props} />
      <WholeNumberField
        {...bind("months")}
        min={0}
        max={11}
        label={t("age.months")}
        hint={t("age.monthsHint")}
      />
    </>
  );
}
