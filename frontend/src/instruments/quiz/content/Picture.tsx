import { ImageOff } from "lucide-react";
import { createContext, use, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Schemas } from "../../../api/client";
import styles from "./content.module.css";

const RETRY_MS = 3000;

/** Gives a picture's bytes or address, or null if there is none. An `<img>` can send no token. */
export const PictureSource = createContext<(id: string) => Promise<Blob | string | null>>(
  async () => null,
);

export function Picture({ picture }: { picture: Schemas["QuestionPicture"] | null | undefined }) {
  return picture && <Loaded key={picture.id} {...picture} />;
}

function useAddress(id: string) {
  const source = use(PictureSource);
  const [address, setAddress] = useState<string | null>();

  useEffect(() => {
    let wanted = true;
    let made: string | undefined;
    async function load() {
      if (!wanted) return;
      try {
        const found = await source(id);
        if (wanted) setAddress(found instanceof Blob ? (made = URL.createObjectURL(found)) : found);
      } catch {
        setAddress(null);
        setTimeout(load, RETRY_MS);
      }
    }
    void load();
    return () => {
      wanted = false;
      if (made) URL.revokeObjectURL(made);
    };
  }, [source, id]);
  return address;
}

export function Recording({ id, alt }: Schemas["QuestionPicture"]) {
  const { t } = useTranslation("quiz");
  const address = useAddress(id);
  if (!address)
    return (
      <span className={styles.absent}>
        {t(address === null ? "recording.absent" : "common:loading")}
      </span>
    );
  return (
    <audio
      controls
      src={address}
      aria-label={alt || t("recording.name")}
      className={styles.recording}
    />
  );
}

function Loaded({ id, alt }: Schemas["QuestionPicture"]) {
  const { t } = useTranslation("quiz");
  const address = useAddress(id);

  if (address)
    return <img src={address} alt={alt || t("picture.alt")} className={styles.picture} />;
  return (
    <span className={styles.absent}>
      {address === null && <ImageOff />}
      {address === null ? t("picture.absent") : t("common:loading")} {alt}
    </span>
  );
}
