const NATURAL = /premium|enhanced|natural|neural/i;
/** Apple's joke and formant voices, which its lists often put first, and eSpeak's. */
const ROBOTIC = new RegExp(
  "eloquence|espeak|^(Albert|Bad News|Bahh|Bells|Boing|Bubbles|Cellos|Eddy|Flo|Fred|Good News|" +
    "Grandma|Grandpa|Jester|Junior|Kathy|Organ|Ralph|Reed|Rocko|Sandy|Shelley|Superstar|" +
    "Trinoids|Whisper|Wobble|Zarvox)\\b|speech\\.synthesis\\.voice\\.(?!Alex)",
  "i",
);

function quality(voice: SpeechSynthesisVoice): number {
  const names = `${voice.name} ${voice.voiceURI}`;
  if (ROBOTIC.test(names)) return 0;
  return NATURAL.test(names) ? 3 : voice.default ? 2 : 1;
}

/** Among those on the device itself: any other would send the text to its maker's servers. */
export function bestVoice(voices: SpeechSynthesisVoice[], language: string) {
  return voices
    .filter((voice) => voice.localService && voice.lang.split(/[-_]/)[0] === language)
    .sort((a, b) => quality(b) - quality(a))[0];
}
