import { Link } from "@tanstack/react-router";
import { History } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { Button } from "../../ui/Button";
import { ListRow } from "../../ui/List";
import { useDates } from "../shell/dates";
import { ORIGINS } from "../test-takers/records";

type AuditEntry = Schemas["AuditEntry"];

/** The screen of an action's subject. The first match holds. */
const SCREENS: [RegExp, string | null][] = [
  [/\.(delete|erase)$/, null],
  [/^(test_taker|history)\.|^(session|training_plan)\.(list|export)$/, "/test-takers/$id"],
  [/^(session|report|quiz_result)\./, "/sessions/$id/report"],
  [/^(bank|question)\./, "/banks/$id"],
  [/^class\.|^pupil\.list$/, "/classes/$id"],
];

const PLAIN_DETAILS = [
  "email",
  "shown",
  "sessions",
  "people",
  "added",
  "version",
  "format",
  "left",
];

function useDetails(entry: AuditEntry): string[] {
  const { t } = useTranslation(["audit", "test-takers"]);
  const { detail, subject_email, actor_email, subject_app, recipient_email } = entry;
  if (entry.action === "retention.change") {
    return ORIGINS.map((origin) =>
      t(detail[origin] === null ? "details.kept" : "details.months", {
        origin: t(`test-takers:origins.${origin}`),
        count: Number(detail[origin]),
      }),
    );
  }
  const fieldName = (name: string) => t(`fields.${name}`, name.replaceAll("_", " "));
  const { fields, role, active, access = "owner" } = detail;
  return [
    subject_email !== actor_email && subject_email && t("details.email", { value: subject_email }),
    subject_app && t("details.app", { value: subject_app }),
    recipient_email && t(`details.access.${String(access)}`, { value: recipient_email }),
    ...PLAIN_DETAILS.map((name) => name in detail && t(`details.${name}`, { value: detail[name] })),
    Array.isArray(fields) &&
      fields.length > 0 &&
      t("details.fields", { value: fields.map(fieldName).join(", ") }),
    typeof role === "string" && t(`details.${role}`),
    typeof active === "boolean" && t(active ? "details.active" : "details.inactive"),
  ].filter((text) => typeof text === "string");
}

export function Entry({ entry, onFollow }: { entry: AuditEntry; onFollow: (id: string) => void }) {
  const { t } = useTranslation("audit");
  const { dayAndTime } = useDates();
  const details = useDetails(entry);
  const { action, subject_id } = entry;
  const what = t(`actions.${action}`, action);
  const who = entry.actor_app
    ? t("details.app", { value: entry.actor_app })
    : (entry.actor_email ?? t(`actors.${entry.actor_kind}`));
  const screen = SCREENS.find(([actions]) => actions.test(action))?.[1];
  return (
    <ListRow
      title={
        screen && subject_id ? <Link to={screen.replace("$id", subject_id)}>{what}</Link> : what
      }
      detail={
        <>
          <p>{`${dayAndTime(entry.at)} · ${who}`}</p>
          {details.join(" · ")}
        </>
      }
      actions={
        <>
          {subject_id && (
            <Button variant="quiet" onPress={() => onFollow(subject_id)}>
              <History />
              {t("follow")}
            </Button>
          )}
        </>
      }
    />
  );
}
