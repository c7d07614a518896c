import { createApi } from "../../api/client";

export const bearer = (token: string) => ({ Authorization: `Bearer ${token}` });

/** It sends no cookie, so an examiner's sign-in on this device lends it nothing. */
export const apiFor = (token: string) => createApi({ headers: bearer(token), credentials: "omit" });

/** The token that ends a link. Mail programs add brackets and full stops after it. */
export const tokenIn = (text: string | null) => text?.match(/^[\w.-]*[\w-]/)?.[0] ?? "-";
