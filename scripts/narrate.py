# /// script
# requires-python = ">=3.11"
# dependencies = ["huggingface-hub", "lameenc", "piper-tts>=1.8,<2"]
# ///
"""Renders the English tutorial captions as speech: `uv run scripts/narrate.py [INSTRUMENT...]`.

Each instrument's `audio` folder gets one MP3 a caption, and `spoken.json` with the words in each.
Only captions whose words have changed are rendered again.
"""

import json
import re
import sys
import tomllib
from functools import cache
from pathlib import Path

import lameenc
from huggingface_hub import hf_hub_download
from piper import PiperVoice, SynthesisConfig

SOURCE = Path(__file__).resolve().parent.parent / "frontend" / "src"
WORDING = SOURCE.parent.parent / "services/engine/src/halfsplit_engine/instruments/opinions/wording"
VOICES = "rhasspy/piper-voices"
VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# A little slower than the voice's own pace, for young children and for older people.
PACE = SynthesisConfig(length_scale=1.15, volume=0.9)
SENTENCE_GAP_SECONDS = 0.45
KILOBITS_PER_SECOND = 40


@cache
def voice() -> PiperVoice:
    return PiperVoice.load(hf_hub_download(VOICES, VOICE), hf_hub_download(VOICES, f"{VOICE}.json"))


def render(text: str) -> bytes:
    rate = voice().config.sample_rate
    gap = bytes(2 * round(rate * SENTENCE_GAP_SECONDS))
    samples = gap.join(sentence.audio_int16_bytes for sentence in voice().synthesize(text, PACE))
    encoder = lameenc.Encoder()
    encoder.set_channels(1)
    encoder.set_in_sample_rate(rate)
    encoder.set_bit_rate(KILOBITS_PER_SECOND)
    encoder.set_quality(2)
    return bytes(encoder.encode(samples) + encoder.flush())


def narrate(folder: Path, captions: dict[str, str]) -> None:
    folder.mkdir(exist_ok=True)
    index = folder / "spoken.json"
    rendered = json.loads(index.read_text("utf-8")) if index.exists() else {}
    wanted = {scene: re.sub("</?b>", "", caption) for scene, caption in captions.items()}
    for scene, text in wanted.items():
        recording = folder / f"{scene}.mp3"
        if rendered.get(scene) != text or not recording.exists():
            recording.write_bytes(render(text))
            print(recording.relative_to(SOURCE))
    for recording in folder.glob("*.mp3"):
        if recording.stem not in wanted:
            recording.unlink()
    index.write_text(json.dumps(wanted, ensure_ascii=False, indent=2) + "\n", "utf-8")


def uas_lines() -> dict[str, str]:
    """The UAS is read aloud, with its answers, for those who cannot read."""
    lines = tomllib.loads((WORDING / "en.toml").read_text("utf-8"))["uas"]
    labels = {f"answer_{number}": text for number, text in enumerate(lines.pop("labels"), 1)}
    return {**lines, **labels}


def main(only: list[str]) -> None:
    for name in only or sorted(
        folder.parent.name for folder in SOURCE.glob("instruments/*/locales")
    ):
        texts = json.loads((SOURCE / "instruments" / name / "locales/en.json").read_text("utf-8"))
        if "tutorial" in texts:
            narrate(SOURCE / "instruments" / name / "audio", texts["tutorial"])
        if name == "statement":
            narrate(SOURCE / "instruments" / name / "audio", uas_lines())


if __name__ == "__main__":
    main(sys.argv[1:])
