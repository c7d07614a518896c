import { expect, it } from "vitest";

import { bestVoice } from "./voices";

const voice = (name, voiceURI, more) => ({
  name,
  voiceURI,
  lang: "it-IT",
  localService: true,
  ...more,
});

it("prefers a natural voice, then the device's choice, and takes a robotic one last", () => {
  const worstFirst = [
    voice("Eddy", "com.apple.eloquence.it-IT.Eddy", { default: true }),
    voice("Alice", "com.apple.voice.compact.it-IT.Alice"),
    voice("Luca", "com.apple.voice.compact.it-IT.Luca", { default: true }),
    voice("Federica", "com.apple.voice.premium.it-IT.Federica"),
  ];
  worstFirst.forEach((best, index) => {
    expect(bestVoice(worstFirst.slice(0, index + 1), "it")).toBe(best);
  });
});
