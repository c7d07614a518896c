import { useMutation } from "@tanstack/react-query";
import { ImagePlus } from "lucide-react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import { ApiError, type Schemas, unwrap } from "../../../api/client";
import { Button } from "../../../ui/Button";
import { TextField } from "../../../ui/Field";
import { Row } from "../../../ui/Layout";
import { api, sending } from "../../api";
import { ErrorNotice } from "../../shell/ErrorNotice";

const TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"];
const MAX_BYTES = 15 * 2 ** 20;

interface Props {
  value: Schemas["QuestionPicture"] | null | undefined;
  onChange: (picture: Schemas["QuestionPicture"] | null) => void;
}

export function useUpload() {
  return useMutation({
    async mutationFn(file: File) {
      if (file.size > MAX_BYTES) throw new ApiError(422, { code: "picture_unusable" });
      return unwrap(api.POST("/api/v1/pictures", sending(file)));
    },
  });
}

export function PictureField({ value, onChange }: Props) {
  const { t } = useTranslation("banks");
  const upload = useUpload();

  function choose(file: File | undefined) {
    if (file) upload.mutate(file, { onSuccess: ({ id }) => onChange({ id, alt: "" }) });
  }

  return (
    <>
      {value && (
        <TextField
          label={t("editor.alt")}
          hint={t("editor.altHint")}
          maxLength={4000}
          value={value.alt ?? ""}
          onChange={(alt) => onChange({ ...value, alt })}
        />
      )}
      <Row>
        {value ? (
          <Button onPress={() => onChange(null)}>{t("editor.removePicture")}</Button>
        ) : (
          <FileTrigger acceptedFileTypes={TYPES} onSelect={(files) => choose(files?.[0])}>
            <Button isPending={upload.isPending}>
              <ImagePlus />
              {t("editor.addPicture")}
            </Button>
          </FileTrigger>
        )}
      </Row>
      <ErrorNotice error={upload.error} namespace="banks" />
    </>
  );
}
