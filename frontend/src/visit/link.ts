import { forgetTicket, takeTicket } from "../runner/session/ticket";
import { bearer, tokenIn } from "../runner/session/token";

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

/** None if this tab was opened without a link. */
export const headers = token ? bearer(tokenIn(token)) : undefined;

export const forgetLink = () => sessionStorage.removeItem(KEY);

export function goToVisit(token: string): void {
  sessionStorage.setItem(KEY, token);
  location.assign("/visit");
}
