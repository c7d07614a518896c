import i18next from "i18next";

import { ApiError, type Schemas, unwrap } from "../api/client";
import { depart, takeProof } from "../api/departures";
import { api } from "../pupil/api";
import { enterLaunched } from "../pupil/launch";

export type Arrival =
  | { step: "leaving" | "registered" }
  | { step: "no_storage"; address: string }
  | ({ step: "landed"; ticket: Schemas["LaunchTicket"] } & Schemas["Landing"]);

function hasStorage(): boolean {
  try {
    return Boolean(sessionStorage && localStorage);
  } catch {
    return false;
  }
}

/** The server sends each stage of a launch to this page, with its values in the fragment. */
export async function arrive(translated: Promise<unknown>): Promise<Arrival> {
  const address = location.href;
  const given = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const { refused, detail, registered, platform, state = "", iss = "", login_hint = "" } = given;
  history.replaceState(null, "", location.pathname);
  if (refused) throw new ApiError(400, { code: refused, detail });
  if (registered) {
    ((window.opener as Window | null) ?? parent).postMessage(
      { subject: "org.imsglobal.lti.close" },
      "*",
    );
    return { step: "registered" };
  }
  if (!hasStorage()) return { step: "no_storage", address };
  if (platform) {
    const request = {
      params: { path: { platform_id: platform } },
      body: { ...given, iss, login_hint },
    };
    depart(await unwrap(api.POST("/api/v1/lti/{platform_id}/departure", request)));
    return { step: "leaving" };
  }
  const ticket = { state, proof: takeProof(state) };
  const landing = await unwrap(api.POST("/api/v1/lti/landing", { body: ticket }));
  if (landing.token) {
    enterLaunched(landing.token);
    return { step: "leaving" };
  }
  await translated;
  await i18next.changeLanguage(landing.language);
  return { step: "landed", ticket, ...landing };
}
