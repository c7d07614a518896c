import { type Schemas, unwrap } from "../../api/client";
import { apiFor } from "../session/token";

type Standing = Schemas["SittingDoor"];

/** Whoever keeps a sitting's place: the server, or a tablet with no network. */
export interface Door {
  read(): Promise<Standing>;
  /** Goes to the next test, after `beforeLeaving`. */
  begin(standing: Standing, beforeLeaving?: () => Promise<void>): Promise<void>;
  change(key: number, wanted: Schemas["TestChange"]): Promise<unknown>;
}

export function serversDoor(link: URLSearchParams, token: string): Door {
  const client = apiFor(token);
  return {
    read: () => unwrap(client.GET("/api/v1/sitting")),
    async begin({ at_home }, beforeLeaving) {
      const { id, token, language } = await unwrap(client.POST("/api/v1/sitting/test"));
      const way = { here: link.get("here") ?? "0", home: String(+at_home), then: String(link) };
      await beforeLeaving?.();
      location.replace(
        `/run#${new URLSearchParams({ session: id, token, lang: language, ...way })}`,
      );
    },
    change: (test_key, body) =>
      unwrap(
        client.PATCH("/api/v1/sitting/tests/{test_key}", { params: { path: { test_key } }, body }),
      ),
  };
}
