import type { ReactNode } from "react";

import { unwrap } from "../api/client";
import { PictureSource } from "../instruments/quiz/content/Picture";
import { api } from "./api";

function read(picture_id: string) {
  const params = { path: { picture_id } };
  return unwrap(api.GET("/api/v1/pictures/{picture_id}", { params, parseAs: "blob" }));
}

/** Lets what is inside show the organisation's pictures and recordings. */
export function StaffPictures({ children }: { children: ReactNode }) {
  return <PictureSource value={read}>{children}</PictureSource>;
}
