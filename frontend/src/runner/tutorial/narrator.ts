import { bestVoice } from "./voices";

const recordings = import.meta.glob<string>("../../instruments/*/audio/*.mp3", {
  eager: true,
  query: "?url",
  import: "default",
});

export interface Line {
  instrument: string;
  scene: string;
  language: string;
  caption: string;
}

/** What is said for a caption: its words, without the marks that stress them. */
export const spokenText = (caption: string) => caption.replace(/<\/?b>/g, "");

/**
 * Speaks captions: English from recordings, other languages with a voice on the device itself.
 * Call `say` inside a tap's handler, since browsers keep silent until then.
 */
export class Narrator {
  private readonly audio = new Audio();
  private readonly speech = "speechSynthesis" in window ? speechSynthesis : null;

  constructor(private readonly onSpeaking: (speaking: boolean) => void) {
    this.audio.onplaying = () => onSpeaking(true);
    this.audio.onpause = this.audio.onerror = () => onSpeaking(false);
    // Chromium starts to load its list of voices at the first request.
    this.speech?.getVoices();
  }

  /** From 0 to 1. A device's voice takes it up with its next line. */
  setVolume(volume: number): void {
    this.audio.volume = volume;
    // iOS ignores `volume`, but obeys `muted`.
    this.audio.muted = volume === 0;
    if (volume === 0) this.speech?.cancel();
  }

  hasVoice(language: string): boolean {
    return language === "en" || this.localVoice(language) !== undefined;
  }

  say({ instrument, scene, language, caption }: Line): void {
    this.hush();
    const recording = recordings[`../../instruments/${instrument}/audio/${scene}.mp3`];
    const voice = this.localVoice(language);
    if (language === "en" && recording) {
      this.audio.src = recording;
      // Without sound, the caption is enough.
      this.audio.play().catch(() => undefined);
    } else if (voice && !this.audio.muted) {
      const utterance = new SpeechSynthesisUtterance(spokenText(caption));
      Object.assign(utterance, { voice, lang: voice.lang, rate: 0.9, volume: this.audio.volume });
      utterance.onstart = () => this.onSpeaking(true);
      utterance.onend = utterance.onerror = () => this.onSpeaking(false);
      this.speech?.speak(utterance);
    }
  }

  hush(): void {
    this.audio.pause();
    this.speech?.cancel();
  }

  localVoice(language: string): SpeechSynthesisVoice | undefined {
    return bestVoice(this.speech?.getVoices() ?? [], language);
  }
}
