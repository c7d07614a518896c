// The part that runs on the phone. It holds only one session's token.
import { connect, type Schemas, send } from "./client.js";

export type Answer = Pick<Schemas["Step"], "choice" | "choices" | "parts" | "text" | "dont_know">;

export interface Screen {
  ask(question: Schemas["QuizItem"]): Promise<Answer>;
  tell(outcome: Schemas["Outcome"]): void;
}

export async function takeQuiz(
  url: string,
  session: { id: string; token: string },
  screen: Screen,
) {
  const api = connect(url, session.token);
  const params = { path: { session_id: session.id } };
  let next = await send(() => api.GET("/api/v1/sessions/{session_id}/next-item", { params }));

  while (next.item?.quiz) {
    const shownAt = performance.now();
    const answer = await screen.ask(next.item.quiz);
    // Built once: a repeat must carry the same body, and then gets the stored reply.
    const step = {
      params: { path: { session_id: session.id, seq: next.seq } },
      body: { ...answer, elapsed_ms: Math.round(performance.now() - shownAt) },
    };
    const receipt = await send(() => api.PUT("/api/v1/sessions/{session_id}/steps/{seq}", step));
    screen.tell(receipt.outcome);
    next = receipt.next;
  }
  return send(() => api.GET("/api/v1/sessions/{session_id}/quiz-result", { params }));
}
