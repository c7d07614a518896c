import createClient, { type ClientOptions } from "openapi-fetch";

import { idempotency } from "./idempotency";
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];

/** A typed client for this server. Whoever makes one decides which token it carries. */
export function createApi(options: ClientOptions = {}) {
  const client = createClient<paths>({ baseUrl: location.origin, ...options });
  client.use(idempotency);
  return client;
}

/** A refusal by the server, with the stable `code` of its problem document. */
export class ApiError extends Error {
  readonly status: number;
  readonly code: string | undefined;
  readonly problem: Partial<Schemas["Problem"]>;

  constructor(status: number, body: unknown) {
    // A proxy in front of the server may answer with a page instead of a problem document.
    const problem = Object(body) as Partial<Schemas["Problem"]>;
    super(problem.detail ?? `HTTP ${status}`);
    this.status = status;
    this.code = problem.code;
    this.problem = problem;
  }
}

/** The body of a successful reply. Any other reply throws an `ApiError`. */
export async function unwrap<Data>(
  call: Promise<{ data?: Data; error?: unknown; response: Response }>,
): Promise<Data> {
  const { data, error, response } = await call;
  if (!response.ok) throw new ApiError(response.status, error);
  return data as Data;
}
