import { useQuery } from "@tanstack/react-query";
import { Suspense } from "react";
import { useTranslation } from "react-i18next";

import { Choices } from "../../ui/Choices";
import { Disclosure } from "../../ui/Disclosure";
import { SelectField, TextField } from "../../ui/Field";
import { Columns } from "../../ui/Layout";
import { SearchField } from "../../ui/SearchField";
import { isWholeDay } from "../shell/dates";
import { type Filters } from "./filters";
import { instrumentsQuery, useInstrumentTexts } from "./instruments";

const STATUSES = ["all", "running", "completed", "stopped"] as const;

interface Props {
  value: Filters;
  onChange: (value: Filters) => void;
}

export function FilterFields({ value, onChange }: Props) {
  const { t } = useTranslation("sessions");
  const change = (part: Partial<Filters>) => onChange({ ...value, ...part });
  const hidden = [value.instrument, value.from, value.to].filter(Boolean).length;
  const dayField = (name: "from" | "to") => (
    <TextField
      type="date"
      label={t(`filters.${name}`)}
      value={value[name]}
      onChange={(day) => change({ [name]: day })}
      validationBehavior="aria"
      validate={(day) => {
        if (day && !isWholeDay(day)) return t("filters.badYear");
        return name === "to" && day && day < value.from ? t("filters.badOrder") : null;
      }}
    />
  );
  return (
    <>
      <SearchField
        label={t("filters.search")}
        value={value.search}
        onChange={(search) => change({ search })}
      />
      <Choices
        label={t("show")}
        layout="row"
        choices={STATUSES.map((status) => ({ value: status, label: t(`status.${status}`) }))}
        value={value.status}
        onChange={(status) => change({ status })}
      />
      <Disclosure title={hidden ? t("filters.moreInUse", { number: hidden }) : t("filters.more")}>
        <Columns>
          <Suspense>
            <InstrumentField
              value={value.instrument}
              onChange={(instrument) => change({ instrument })}
            />
          </Suspense>
          {dayField("from")}
          {dayField("to")}
        </Columns>
      </Disclosure>
    </>
  );
}

function InstrumentField(props: { value: string; onChange: (value: string) => void }) {
  const { t } = useTranslation("sessions");
  // With the questionnaires, which cannot be started like tests but are listed like them.
  const { data = [] } = useQuery({ ...instrumentsQuery, select: undefined });
  const names = [...new Set([...data.map(({ name }) => name), "training"])];
  const textsOf = useInstrumentTexts(names);
  const options = names
    .map((value) => ({ value, label: textsOf(value).name }))
    .sort((one, other) => one.label.localeCompare(other.label));
  return (
    <SelectField
      {...props}
      label={t("start.instrument")}
      options={[{ value: "", label: t("filters.anyInstrument") }, ...options]}
    />
  );
}
