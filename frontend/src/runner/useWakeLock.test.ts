// @vitest-environment jsdom
import { renderHook } from "@testing-library/react";
import { expect, it, vi } from "vitest";

import { useWakeLock } from "./useWakeLock";

it("asks again at a tap after a refusal, holds one lock, and lets it go", async () => {
  const lock = { released: false, release: vi.fn() };
  const request = vi.fn().mockRejectedValueOnce(new Error("No tap yet")).mockResolvedValue(lock);
  navigator.wakeLock = { request };
  const { unmount } = renderHook(() => useWakeLock(true));
  for (let taps = 0; taps < 3; taps++) {
    await new Promise((resolve) => setTimeout(resolve));
    document.body.dispatchEvent(new Event("pointerup"));
  }
  expect(request).toHaveBeenCalledTimes(2);
  unmount();
  expect(lock.release).toHaveBeenCalledOnce();
});
