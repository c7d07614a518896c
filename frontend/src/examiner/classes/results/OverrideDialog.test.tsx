// @vitest-environment jsdom
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { cleanup, render, screen } from "@testing-library/react";
import { afterEach, expect, it, vi } from "vitest";

import { startTranslations } from "../../../i18n";
import { OverrideDialog } from "./OverrideDialog";

vi.mock("../../shell/FormDialog", () => ({ FormDialog: ({ children }) => children }));
await startTranslations("en");
afterEach(cleanup);

it.each([
  [true, "passed"],
  [false, "failed"],
  [null, "byMark"],
])("opens a mark that was set with passed=%s on the same verdict", async (passed, shown) => {
  const mark = { percent: 45, passed, reason: "Oral", author: "A", made_at: "2027-01-01" };
  const line = { pupil: { number: 1 }, mark, overrides: [mark], expected_percent: null };
  render(
    <QueryClientProvider client={new QueryClient()}>
      <OverrideDialog line={line} />
    </QueryClientProvider>,
  );
  expect((await screen.findByRole("combobox", {}, { timeout: 4000 })).value).toBe(shown);
});
