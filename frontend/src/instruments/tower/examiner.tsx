import { lazy } from "react";
import { useTranslation } from "react-i18next";

import type { InstrumentPlugin } from "../../examiner/instrumentPlugin";
import { Choices } from "../../ui/Choices";
import { Toy } from "./Toy";

const ASSUMPTIONS = ["pre", "interim", "mixed"];

function Icon() {
  return (
    <div
      aria-hidden
      style={{ display: "grid", alignContent: "center", width: "100%", height: "100%" }}
    >
      <Toy still position={["BG", "Y", ""]} label="" />
    </div>
  );
}

const StartOptions: InstrumentPlugin["StartOptions"] = ({ value, onChange }) => {
  const { t } = useTranslation("tower");
  return (
    <Choices
      label={t("planning.label")}
      choices={ASSUMPTIONS.map((planning) => ({
        value: planning,
        label: t(`planning.${planning}`),
        description: t(`planning.${planning}_meaning`),
      }))}
      value={String(value.planning ?? "pre")}
      onChange={(planning) => onChange({ ...value, planning })}
    />
  );
};

export default {
  Icon,
  leads: true,
  StartOptions,
  LiveItem: lazy(() => import("./Live")),
  reportTools: { problems: lazy(() => import("./Replay")) },
} satisfies InstrumentPlugin;
