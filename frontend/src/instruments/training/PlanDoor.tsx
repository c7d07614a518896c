import { Play } from "lucide-react";
import { useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, unwrap } from "../../api/client";
import { present } from "../../runner/presentation";
import { BigButton, Notice, Waiting } from "../../runner/screens/Notices";
import { apiFor } from "../../runner/session/token";

type Door = "open" | "unreachable" | "finished" | "shut";

/** Where a plan's link leads. The link stays in the address bar, so that it can be bookmarked. */
export default function PlanDoor({ plan, token }: { plan: string; token: string }) {
  const { t } = useTranslation("training");
  const [door, setDoor] = useState<Door>();

  // A link that no longer works says so at once, and greets nobody.
  useEffect(() => {
    const params = { path: { plan_id: plan } };
    unwrap(apiFor(token).GET("/api/v1/training-plans/{plan_id}/next-session", { params })).then(
      ({ presentation }) => {
        present(presentation);
        setDoor("open");
      },
      (error: unknown) => setDoor(doorAfter(error)),
    );
  }, [plan, token]);

  async function begin() {
    const client = apiFor(token);
    const params = { path: { plan_id: plan } };
    const next = await unwrap(client.POST("/api/v1/training-plans/{plan_id}/sessions", { params }));
    const door = location.hash.slice(1);
    const ticket = { session: next.id, token: next.token, lang: next.language, door };
    location.hash = String(new URLSearchParams(ticket));
  }

  if (!door) return <Waiting offline={false} />;
  const mood = door === "open" || door === "finished" ? "glad" : "calm";
  return (
    <Notice title={t(`door.${door}.title`)} text={t(`door.${door}.text`)} mood={mood}>
      {(door === "open" || door === "unreachable") && (
        <BigButton
          onPress={() => void begin().catch((error: unknown) => setDoor(doorAfter(error)))}
        >
          <Play /> {t("door.start")}
        </BigButton>
      )}
    </Notice>
  );
}

function doorAfter(error: unknown): Door {
  if (!(error instanceof ApiError) || !error.code || error.status >= 429) return "unreachable";
  return error.code === "plan_finished" ? "finished" : "shut";
}
