import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { Card, Row } from "../../ui/Layout";
import { useIsReader } from "../access/readers";
import { api } from "../api";
import { WATCH_INTERVAL_MS } from "../sessions/records";
import { ErrorNotice } from "../shell/ErrorNotice";

const ROUTE = "/api/v1/sessions/{session_id}/questionnaire";

/** Under an ended test's report: the way to its UAS, or to ask for one now. */
export function FollowUpCard({ testId }: { testId: string }) {
  const { t } = useTranslation(["questionnaires", "uas"]);
  const navigate = useNavigate();
  const params = { path: { session_id: testId } };
  const { data, error } = useQuery({
    queryKey: ["follow-ups", testId],
    queryFn: () => unwrap(api.GET(ROUTE, { params })),
    // The tablet offers it only after the test has ended, and this reading is not audited.
    refetchInterval: ({ state }) =>
      [undefined, "running"].includes(state.data?.session?.status) && WATCH_INTERVAL_MS,
    gcTime: 0,
  });
  const begin = useMutation({
    mutationFn: () => unwrap(api.POST(ROUTE, { params })),
    onSuccess: ({ id }) => navigate({ to: `/sessions/${id}/report` }),
  });
  const isReader = useIsReader();
  if (!data) return <ErrorNotice error={error} />;

  const { session } = data;
  if (isReader && !session) return null;
  return (
    <Card title={t("uas:name")}>
      <p>{t(`followUp.${session?.status ?? "none"}`)}</p>
      <Row>
        {session ? (
          <Link to={`/sessions/${session.id}/report`} className={buttonClass()}>
            {t("followUp.open")}
          </Link>
        ) : (
          <Button isPending={begin.isPending} onPress={() => begin.mutate()}>
            {t("followUp.begin")}
          </Button>
        )}
      </Row>
      <ErrorNotice error={begin.error} />
    </Card>
  );
}
