import { Play } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { ApiError, createApi, unwrap } from "../../api/client";
import { BigButton, Notice } from "../../runner/screens/Notices";

type Door = "open" | "unreachable" | "finished" | "shut";

/** Where a plan's link leads. The link stays in the address bar, so that it can be bookmarked. */
export default function PlanDoor({ plan, token }: { plan: string; token: string }) {
  const { t } = useTranslation("training");
  const [door, setDoor] = useState<Door>("open");

  async function begin() {
    const client = createApi({
      headers: { Authorization: `Bearer ${token}` },
      credentials: "omit",
    });
    const params = { path: { plan_id: plan } };
    const next = await unwrap(client.POST("/api/v1/training-plans/{plan_id}/sessions", { params }));
    const door = location.hash.slice(1);
    const ticket = { session: next.id, token: next.token, lang: next.language, door };
    location.hash = String(new URLSearchParams(ticket));
  }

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
