import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useRef } from "react";

import { ApiError, createApi, unwrap } from "../api/client";
import {
  currentSignIn,
  forgetSignIn,
  keepSignIn,
  type SignIn,
  withRefreshToken,
} from "../api/signIn";
import { areEqual } from "../ui/useFields";
import { idleSeconds, noteIdleSignOut } from "./access/idleness";

export const PAGE_SIZE = 25;

/** For the calls that need no sign-in. */
export const publicApi = createApi({ fetch: (request) => fetch(request) });

/** Calls as the signed-in examiner, and refreshes an expired token unnoticed. */
export const api = createApi({
  async fetch(request) {
    const signIn = currentSignIn();
    if (!signIn) throw signedOut();
    const response = await send(request, signIn);
    return response.status === 401 ? send(request, await inTurn(() => refresh(signIn))) : response;
  },
});

/** A change to the records, after which whatever is on screen is read again. */
export function useChange<Input = void, Output = unknown>(
  change: (input: Input) => Promise<Output>,
  onDone?: (output: Output, input: Input) => void,
) {
  const queries = useQueryClient();
  // Two clicks can come before the render that would show the first as pending.
  const running = useRef<{ input: Input }>(null);
  const mutation = useMutation({
    mutationFn: change,
    async onSuccess(output, input) {
      await queries.invalidateQueries();
      onDone?.(output, input);
    },
    onSettled: () => (running.current = null),
  });
  function mutate(input: Input) {
    if (running.current && areEqual(running.current.input, input)) return;
    running.current = { input };
    mutation.mutate(input);
  }
  return { ...mutation, mutate };
}

const PAGE = 200;

/** The whole of a list that is short enough to search in the browser. */
export async function everyPage<Entry>(
  read: (page: {
    limit: number;
    offset: number;
  }) => Promise<{ items: Entry[]; total: number; unreadable?: number }>,
): Promise<Entry[] & { unreadable?: number }> {
  const entries: Entry[] = [];
  let unreadable = 0;
  for (let offset = 0, total = 1; offset < total; offset += PAGE) {
    const page = await read({ limit: PAGE, offset });
    entries.push(...page.items);
    unreadable += page.unreadable ?? 0;
    total = page.total;
  }
  return unreadable ? Object.assign(entries, { unreadable }) : entries;
}

function signedOut() {
  return new ApiError(401, { code: "signed_out" });
}

function send(request: Request, signIn: SignIn) {
  const copy = new Request(request.clone(), { cache: "no-store" });
  copy.headers.set("Authorization", `Bearer ${signIn.accessToken}`);
  // Without this, the server would take polling for use.
  copy.headers.set("Halfsplit-Idle-Seconds", String(idleSeconds()));
  return fetch(copy);
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** A refresh token works once. Tabs can share a lock only over HTTPS or on localhost. */
function inTurn(work: () => Promise<SignIn>): Promise<SignIn> {
  const turn = lastTurn.then(
    async () => navigator.locks?.request("halfsplit.refresh", work) ?? work(),
  );
  lastTurn = turn.catch(() => undefined);
  return turn;
}

async function refresh(refused: SignIn): Promise<SignIn> {
  const current = currentSignIn();
  if (current?.id !== refused.id) throw signedOut();
  if (current.accessToken !== refused.accessToken) return current;

  const reply = await publicApi.POST("/api/v1/auth/refresh", withRefreshToken(current));
  // The device may have been handed over meanwhile, and must not get tokens back.
  if (currentSignIn()?.id !== refused.id) throw signedOut();
  if (reply.error?.code === "idle_too_long") noteIdleSignOut();
  if (reply.response.status === 401) forgetSignIn();
  return keepSignIn(await unwrap(Promise.resolve(reply)), refused.id);
}

/** A file as a request's whole body. The generated types call such a body a string. */
export function sending(file: File) {
  return {
    body: "",
    bodySerializer: () => file,
    headers: { "Content-Type": "application/octet-stream" },
  };
}
