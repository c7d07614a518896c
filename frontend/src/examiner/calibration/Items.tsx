import { SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../api/client";
import { EmptyState } from "../../ui/EmptyState";
import { Card, Hint } from "../../ui/Layout";
import { Badge } from "../../ui/Notice";
import { SearchField } from "../../ui/SearchField";
import { Paged } from "../shell/Paged";
import styles from "./Calibration.module.css";
import { CurveChart, Legend } from "./CurveChart";
import { ParameterTable } from "./Figures";
import { isMixture } from "./mixture";
import type { Review } from "./records";

const A_PAGE = 8;

export function Items({ review }: { review: Review }) {
  const { items, item_count, fit } = review;
  const { t } = useTranslation("calibration");
  const [search, setSearch] = useState("");
  const titleOf = ({ id, label }: Schemas["ReviewedItem"]) =>
    label ?? (fit.model === "conditions" ? t("items.condition", { level: id }) : id);
  const wanted = search.trim().toLowerCase();
  const found = items.filter((item) =>
    [titleOf(item), ...item.findings.map(({ code }) => t(`flags.${code}`))].some((text) =>
      text.toLowerCase().includes(wanted),
    ),
  );

  return (
    <Card title={t("items.title")}>
      <p>
        {t("items.order")}{" "}
        {item_count > items.length && t("items.cut", { shown: items.length, total: item_count })}
      </p>
      {isMixture(review) && <Hint>{t("items.mixture")}</Hint>}
      {items.length > A_PAGE && (
        <SearchField label={t("items.search")} value={search} onChange={setSearch} />
      )}
      <Legend curves={items.flatMap(({ curve }) => curve ?? [])} />
      {found.length === 0 ? (
        <EmptyState Icon={SearchX} text={t("noMatch", { search })} />
      ) : (
        <Paged key={wanted} entries={found} size={A_PAGE}>
          {(page) => (
            <ul aria-label={t("items.title")} className={styles.items}>
              {page.map((item) => (
                <Item key={item.id} item={item} title={titleOf(item)} />
              ))}
            </ul>
          )}
        </Paged>
      )}
    </Card>
  );
}

function Item({ item, title }: { item: Schemas["ReviewedItem"]; title: string }) {
  const { t } = useTranslation("calibration");
  return (
    <li>
      <div className={styles.about}>
        <h3>{title}</h3>
        {item.findings.map(({ code, severity }) => (
          <Hint key={code}>
            <Badge tone={severity === "note" ? undefined : "caution"}>{t(`flags.${code}`)}</Badge>{" "}
            {t(`findings.${code}`)}
          </Hint>
        ))}
        <ParameterTable caption={t("answers", { count: item.answers })} changes={item.parameters} />
      </div>
      {item.curve && <CurveChart curve={item.curve} />}
    </li>
  );
}
