import { Link } from "@tanstack/react-router";
import { Sprout } from "lucide-react";
import { useTranslation } from "react-i18next";

import { buttonClass } from "../../ui/Button";
import { NothingYet } from "../shell/AddButton";
import { Page } from "../shell/Page";
import { PlanList } from "./PlanList";

export default function ListScreen() {
  const { t } = useTranslation("training-plans");
  const empty = (
    <NothingYet Icon={Sprout} text={t("empty")}>
      <Link to="/sessions" className={buttonClass({ variant: "primary" })}>
        {t("toReports")}
      </Link>
    </NothingYet>
  );
  return (
    <Page title={t("title")}>
      <PlanList empty={empty} />
    </Page>
  );
}
