import { bearer } from "../pupil/api";
import { forgetTicket, takeTicket } from "../runner/session/ticket";

const KEY = "halfsplit.visit";

/** The end of a study's open link, if this page was opened by one. */
export const openKey = /^\/visit\/(\w+)/.exec(location.pathname)?.[1];

// The token stands for its participant, so it leaves the address bar and stays with this tab.
if (location.hash && !openKey) sessionStorage.setItem(KEY, location.hash.slice(1));
if (!openKey) history.replaceState(null, "", location.pathname);
addEventListener("hashchange", () => location.reload());

const ticket = takeTicket();
if (ticket?.visit) forgetTicket(ticket);

const token = sessionStorage.getItem(KEY);

/** None if this tab was opened without a link. Mail programs add brackets and full stops. */
export const headers = token ? bearer(token.match(/^[\w.-]*[\w-]/)?.[0] ?? "-") : undefined;

export const forgetLink = () => sessionStorage.removeItem(KEY);

export function goToVisit(token: string): void {
  sessionStorage.setItem(KEY, token);
  location.assign("/visit");
}
