import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

import type { InstrumentPlugin } from "../../examiner/instrumentPlugin";
import { Switch } from "../../ui/Switch";

interface Offers {
  harderLevels?: boolean;
  paperScoring?: boolean;
}

// A study's counterbalanced task is fixed at one of its visits.
const adapts = (policy: string) => policy !== "fixed" && policy !== "counterbalanced";

const optionsUnder: InstrumentPlugin["optionsUnder"] = (policy, value) =>
  value.harder_levels && !adapts(policy) ? { ...value, harder_levels: false } : value;

/** Trials are too quick to follow one by one. */
const LiveItem: InstrumentPlugin["LiveItem"] = ({ item: { block } }) => {
  const { t } = useTranslation("console");
  if (!block) return <p>{t("kinds.pleasantness")}</p>;
  return (
    <p>{t("block", { trials: block.trials.length, share: Math.round(100 * block.progress) })}</p>
  );
};

/** `icon` is SVG content, 100 units each way. */
export function examinerPlugin(icon: ReactNode, offers: Offers = {}): InstrumentPlugin {
  const StartOptions: InstrumentPlugin["StartOptions"] = ({ value, policy, onChange }) => {
    const { t } = useTranslation("tasks");
    const option = (name: string, on: unknown, off: unknown, usual = off) => (
      <Switch
        label={t(`options.${name}`)}
        hint={t(`options.${name}_hint`)}
        isSelected={(value[name] ?? usual) === on}
        onChange={(selected) => onChange({ ...value, [name]: selected ? on : off })}
      />
    );
    return (
      <>
        {option("pleasantness", true, false, true)}
        {offers.harderLevels && adapts(policy) && option("harder_levels", true, false)}
        {offers.paperScoring && option("scoring", "paper", "default")}
      </>
    );
  };
  const Icon = () => (
    <svg viewBox="0 0 100 100" width="100%" height="100%" aria-hidden>
      <rect width="100" height="100" rx="14" fill="#111" />
      <g fill="#fff" fontWeight="650" textAnchor="middle">
        {icon}
      </g>
    </svg>
  );
  return { Icon, StartOptions, optionsUnder, LiveItem };
}
