import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { useInstrumentTexts } from "../sessions/instruments";
import { useDates } from "../shell/dates";
import type { SubjectName, Version } from "./records";

type Titled = SubjectName & { title: string | null };

export function useSubjectTitle(subjects: Titled[]): (subject: Titled) => string {
  const builtIn = subjects.filter(({ title }) => title === null);
  const textsOf = useInstrumentTexts(builtIn.map(({ instrument }) => instrument));
  return ({ instrument, form, title }) => {
    if (title !== null) return title;
    const texts = textsOf(instrument);
    return form === null || form === "standard" ? texts.name : `${texts.name}: ${texts.form(form)}`;
  };
}

export function useVersionText(): (version: Version) => string {
  const { t } = useTranslation("calibration");
  const { day } = useDates();
  return ({ calibration }) =>
    calibration
      ? t("versions.calibrated", {
          count: calibration.note.people,
          // At noon, a bare date is the same day in every time zone.
          day: day(`${calibration.note.date}T12:00`),
        })
      : t("versions.defaults");
}

export function useParameterName(): (parameter: Schemas["ParameterChange"]) => string {
  const { t } = useTranslation("calibration");
  return ({ name, of }) => {
    const named = t(`parameters.${name}`);
    if (!of) return named;
    // Keys are looked up whole, as `of` may hold a dot or a colon.
    const words = t("parametersOf", { returnObjects: true }) as Record<string, string>;
    return `${named} (${words[`${name} ${of}`] ?? words[of] ?? of})`;
  };
}
