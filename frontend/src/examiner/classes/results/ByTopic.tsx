import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import { Hint } from "../../../ui/Layout";
import { Table } from "../../../ui/Table";
import { Paged } from "../../shell/Paged";

export function ByTopic({ topics }: { topics: Schemas["ClassTopic"][] }) {
  const { t } = useTranslation(["classes", "quiz"]);
  const row = (it: Schemas["ClassTopic"]) => [
    it.topic,
    t("quiz:outOf", { part: it.pupils_to_study, whole: it.pupils }),
    t("quiz:outOf", { part: it.right, whole: it.asked }),
    t("results.decimal", { value: it.expected_right }),
  ];
  return (
    <>
      <Paged entries={topics}>
        {(page) => (
          <Table
            caption={t("results.topics")}
            columns={[
              { title: t("results.topic") },
              { title: t("results.shouldStudy"), align: "end" },
              { title: t("quiz:result.right"), align: "end" },
              { title: t("results.expectedRight"), align: "end" },
            ]}
            rows={page.map(row)}
          />
        )}
      </Paged>
      <Hint>{t("results.topicHint")}</Hint>
    </>
  );
}
