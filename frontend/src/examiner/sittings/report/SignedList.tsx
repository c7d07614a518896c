import { useMutation } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { List, ListRow } from "../../../ui/List";
import { Badge, Notice } from "../../../ui/Notice";
import { api } from "../../api";
import { useDates } from "../../shell/dates";
import { download } from "../../shell/download";
import { ErrorNotice } from "../../shell/ErrorNotice";

interface Props {
  sittingId: string;
  reports: Schemas["SignedReport"][];
}

export function SignedList({ sittingId, reports }: Props) {
  const { t } = useTranslation(["sittings", "reports"]);
  const { dayAndTime } = useDates();
  const pdf = useMutation({
    mutationFn: ([report_id, kind]: [string, "pdf" | "fhir"]) =>
      download(
        api.GET(`/api/v1/sittings/{sitting_id}/signed-reports/{report_id}/${kind}`, {
          params: { path: { sitting_id: sittingId, report_id } },
          parseAs: "blob",
        }),
      ),
  });
  if (reports.length === 0) return null;
  return (
    <>
      <h2>{t("signed.title")}</h2>
      {reports.some(({ outdated, replaced }) => outdated && !replaced) && (
        <Notice tone="caution">{t("signed.outdated")}</Notice>
      )}
      <List label={t("signed.title")}>
        {reports.toReversed().map(({ id, number, audience, language, replaced, ...facts }) => (
          <ListRow
            key={id}
            title={`${t(`reports:audiences.${audience}`)} · ${number}`}
            badge={replaced && <Badge tone="caution">{t("signed.replaced")}</Badge>}
            detail={[
              dayAndTime(facts.signed_at),
              facts.signer,
              language.toUpperCase(),
              facts.reason,
            ]
              .filter(Boolean)
              .join(" · ")}
            actions={
              <>
                {!replaced && (
                  <Button
                    variant="quiet"
                    aria-label={`${t("reports:send.fhir")}: ${number}`}
                    onPress={() => pdf.mutate([id, "fhir"])}
                  >
                    {t("reports:send.fhir")}
                  </Button>
                )}
                <Button
                  aria-label={`${t("signed.download")}: ${number}`}
                  isPending={pdf.isPending && pdf.variables[0] === id}
                  onPress={() => pdf.mutate([id, "pdf"])}
                >
                  <Download />
                  {t("signed.download")}
                </Button>
              </>
            }
          />
        ))}
      </List>
      <ErrorNotice error={pdf.error} />
    </>
  );
}
