import { Link } from "@tanstack/react-router";
import { ClipboardList, SearchX } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { Button, buttonClass } from "../../ui/Button";
import { EmptyState } from "../../ui/EmptyState";
import { useSettled } from "../../ui/useSettled";
import { ExportButton } from "../exports/ExportButton";
import { NothingYet } from "../shell/AddButton";
import { Page } from "../shell/Page";
import { FilterFields } from "./FilterFields";
import { NO_FILTERS, toQuery } from "./filters";
import { SessionList } from "./SessionList";

export default function ListScreen() {
  const { t } = useTranslation("sessions");
  // These stay out of the address, or the browser's history would keep people's codes.
  const [filters, setFilters] = useState(NO_FILTERS);
  const filter = toQuery({ ...filters, search: useSettled(filters.search) });
  const empty = Object.values(filter).some(Boolean) ? (
    <div role="status">
      <EmptyState Icon={SearchX} text={t("filters.noMatch")}>
        <Button onPress={() => setFilters(NO_FILTERS)}>{t("filters.clear")}</Button>
      </EmptyState>
    </div>
  ) : (
    <NothingYet Icon={ClipboardList} text={t("empty")}>
      <Link to="/test-takers" className={buttonClass({ variant: "primary" })}>
        {t("chooseTestTaker")}
      </Link>
    </NothingYet>
  );
  return (
    <Page title={t("title")} actions={<ExportButton selection={toQuery(filters)} />}>
      <FilterFields value={filters} onChange={setFilters} />
      <SessionList filter={filter} empty={empty} />
    </Page>
  );
}
