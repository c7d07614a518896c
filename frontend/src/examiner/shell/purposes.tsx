/** What someone uses Halfsplit for decides their menu, and what they are offered first. */
import { Link } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { Checkboxes } from "../../ui/Checkboxes";
import { Hint } from "../../ui/Layout";
import { List, ListRow } from "../../ui/List";
import { useMe } from "../access/useMe";
import { mayOpen, type Purpose } from "../areas";

// A clinic begins by adding a test-taker, which the first screen offers anyway.
const BEGINS_AT: Record<Purpose, string | null> = {
  clinic: null,
  research: "/studies",
  teaching: "/banks",
  measurement: "/banks",
  apps: "/api-keys",
};

export function PurposesField(props: { value: Purpose[]; onChange: (value: Purpose[]) => void }) {
  const { t } = useTranslation("shell");
  const choices = (Object.keys(BEGINS_AT) as Purpose[]).map((value) => ({
    value,
    label: t(`purposes.${value}.name`),
  }));
  return (
    <div>
      <Checkboxes {...props} label={t("purposes.question")} choices={choices} />
      <Hint>{t("purposes.hint")}</Hint>
    </div>
  );
}

export function FirstTasks() {
  const { t } = useTranslation("shell");
  const { purposes, role } = useMe();
  const tasks = purposes.flatMap((purpose) => {
    const path = BEGINS_AT[purpose];
    return path && mayOpen(role, path) ? [{ purpose, path }] : [];
  });
  if (tasks.length === 0 || role === "reader") return null;
  return (
    <>
      <h2>{t("purposes.first")}</h2>
      <List label={t("purposes.first")}>
        {tasks.map(({ purpose, path }) => (
          <ListRow
            key={purpose}
            title={<Link to={path}>{t(`purposes.${purpose}.task`)}</Link>}
            detail={t(`purposes.${purpose}.how`)}
          />
        ))}
      </List>
    </>
  );
}
