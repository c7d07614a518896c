// @vitest-environment jsdom
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, render, screen, waitFor } from "@testing-library/react";
import { expect, it, vi } from "vitest";

import { changeSitting } from "./records";
import { SavedText } from "./SavedText";

vi.mock("./records");
vi.mock("../access/readers");
vi.mock("../shell/UnsavedGuard");

it("saves what was typed during a save, after it, though the field has gone by then", async () => {
  let answerFirst;
  changeSitting.mockReturnValueOnce(new Promise((resolve) => (answerFirst = resolve)));
  const { unmount } = render(
    <QueryClientProvider client={new QueryClient()}>
      <SavedText sitting={{ id: "1" }} name="conclusion" rows={2} />
    </QueryClientProvider>,
  );
  async function typeAndLeave(value) {
    fireEvent.change(screen.getByRole("textbox"), { target: { value } });
    fireEvent.blur(screen.getByRole("textbox"));
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  await typeAndLeave("Impaired");
  await typeAndLeave("Impaired only when tired.");
  unmount();
  expect(changeSitting.mock.calls).toEqual([["1", { conclusion: "Impaired" }]]);

  answerFirst();
  await waitFor(() =>
    expect(changeSitting).toHaveBeenLastCalledWith("1", {
      conclusion: "Impaired only when tired.",
    }),
  );
});
