import { useSuspenseQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Hint } from "../../ui/Layout";
import { Pager } from "../../ui/Pager";
import { Switch } from "../../ui/Switch";
import { api } from "../api";
import { Page } from "../shell/Page";
import { addressOf, PrintButton, Slips, SLIPS_AT_ONCE } from "../shell/Slips";
import { ofClass, useClass } from "./records";

export default function CardsScreen({ id }: { id: string }) {
  const { t } = useTranslation(["classes", "sessions"]);
  const { name, language } = useClass(id);
  const { t: forPupils } = useTranslation("classes", { lng: language });
  const [offset, setOffset] = useState(0);
  const [hasLabels, setLabels] = useState(true);
  const cards = useSuspenseQuery({
    queryKey: ["classes", id, "cards"],
    queryFn: () => unwrap(api.GET("/api/v1/classes/{class_id}/joining-cards", ofClass(id))),
  }).data;
  return (
    <Page
      title={t("cards.title")}
      back={{ to: `/classes/${id}`, label: name }}
      actions={<PrintButton />}
    >
      <Hint>{t("cards.hint")}</Hint>
      <Switch label={t("cards.labels")} isSelected={hasLabels} onChange={setLabels} />
      <Pager offset={offset} limit={SLIPS_AT_ONCE} total={cards.length} onChange={setOffset} />
      <Slips
        slips={cards
          .slice(offset, offset + SLIPS_AT_ONCE)
          .map(({ pupil, return_code, return_link }) => ({
            link: return_link,
            // Any other label is a note that its pupil was never meant to read.
            name: `#${pupil.number} ${(hasLabels && pupil.imported && pupil.label) || pupil.nickname}`,
            detail: name,
            howToType: forPupils("cards.type", { address: addressOf(return_link) }),
            code: return_code,
          }))}
      />
    </Page>
  );
}
