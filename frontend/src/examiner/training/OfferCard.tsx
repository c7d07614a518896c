import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { unwrap } from "../../api/client";
import { Button, buttonClass } from "../../ui/Button";
import { Choices } from "../../ui/Choices";
import { Card, Hint, Row } from "../../ui/Layout";
import { useIsReader } from "../access/readers";
import { api } from "../api";
import { ErrorNotice } from "../shell/ErrorNotice";

const ROUTE = "/api/v1/sessions/{session_id}/training-plan";
const LENGTHS = ["4", "8", "12"];

/** Under an ended test's report: the way to its plan, or to build one. */
export function OfferCard({ assessmentId }: { assessmentId: string }) {
  const { t } = useTranslation("training-plans");
  const navigate = useNavigate();
  const [length, setLength] = useState("8");
  const params = { path: { session_id: assessmentId } };
  const { data, error } = useQuery({
    queryKey: ["training-offers", assessmentId],
    queryFn: () => unwrap(api.GET(ROUTE, { params })),
    gcTime: 0,
  });
  const build = useMutation({
    mutationFn: () => unwrap(api.POST(ROUTE, { params, body: { length: Number(length) } })),
    onSuccess: ({ id }) => navigate({ to: `/training/${id}` }),
  });
  const isReader = useIsReader();
  if (!data || data.obstacle === "not_trainable") return <ErrorNotice error={error} />;
  if (isReader && !data.plan_id) return null;

  return (
    <Card title={t("title")}>
      <p>{t(data.obstacle ? `errors.${data.obstacle}` : "offer.intro")}</p>
      {data.plan_id && (
        <Row>
          <Link to={`/training/${data.plan_id}`} className={buttonClass()}>
            {t("offer.open")}
          </Link>
        </Row>
      )}
      {!data.plan_id && !data.obstacle && (
        <>
          <Choices
            label={t("offer.length")}
            layout="row"
            choices={LENGTHS.map((value) => ({ value, label: value }))}
            value={length}
            onChange={setLength}
          />
          <Hint>{t("offer.caution")}</Hint>
          <Row>
            <Button isPending={build.isPending} onPress={() => build.mutate()}>
              {t("offer.build")}
            </Button>
          </Row>
        </>
      )}
      <ErrorNotice error={build.error} namespace="training-plans" />
    </Card>
  );
}
