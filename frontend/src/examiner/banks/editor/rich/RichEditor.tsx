import { type Editor, EditorContent, useEditor, useEditorState } from "@tiptap/react";
import {
  Bold,
  Code,
  FileImage,
  Highlighter,
  Italic,
  List,
  ListOrdered,
  type LucideIcon,
  RemoveFormatting,
  SquareCode,
  Subscript,
  Superscript,
  Table,
  Underline,
} from "lucide-react";
import { useEffect, useId, useRef, useState } from "react";
import { FileTrigger } from "react-aria-components";
import { useTranslation } from "react-i18next";

import content from "../../../../instruments/quiz/content/content.module.css";
import { type Block, runsIn } from "../../../../instruments/quiz/content/rich";
import { Button } from "../../../../ui/Button";
import { TextField } from "../../../../ui/Field";
import field from "../../../../ui/Field.module.css";
import { Notice } from "../../../../ui/Notice";
import { ErrorNotice } from "../../../shell/ErrorNotice";
import styles from "../editor.module.css";
import { useUpload } from "../PictureField";
import { blocksOf, documentOf } from "./document";
import { EXTENSIONS } from "./extensions";

interface Props {
  label: string;
  blocks: Block[];
  /** HTML that was pasted into the plain field, which opened this one. */
  pasted: string | undefined;
  takesFocus: boolean;
  onChange: (blocks: Block[] | null) => void;
}

type Chain = ReturnType<Editor["chain"]>;
type Tool = [name: string, Icon: LucideIcon, act?: (chain: Chain) => Chain];

const TOOLS: Tool[] = [
  ["bold", Bold],
  ["italic", Italic],
  ["underline", Underline],
  ["raised", Superscript],
  ["lowered", Subscript],
  ["highlight", Highlighter],
  ["code", Code],
  ["codeBlock", SquareCode, (chain) => chain.toggleCodeBlock()],
  ["bulletList", List, (chain) => chain.toggleBulletList()],
  ["orderedList", ListOrdered, (chain) => chain.toggleOrderedList()],
  ["table", Table, (chain) => chain.insertTable({ rows: 2, cols: 2 })],
  ["plain", RemoveFormatting, (chain) => chain.unsetAllMarks()],
];
const IN_A_TABLE = [
  "addRowAfter",
  "addColumnAfter",
  "deleteRow",
  "deleteColumn",
  "deleteTable",
] as const;
const LOST_IN_A_PASTE = /<(img|math|audio|video|m:oMath|v:imagedata)\b/i;

export default function RichEditor({ label, blocks, pasted, takesFocus, onChange }: Props) {
  const { t } = useTranslation("banks");
  const id = useId();
  const [isLossy, setLossy] = useState(false);
  const upload = useUpload();
  const said = useRef(JSON.stringify(blocks));
  const editor = useEditor({
    extensions: EXTENSIONS,
    content: documentOf(blocks),
    injectCSS: false,
    // An asterisk or a number at the start of a line must stay what was typed.
    enableInputRules: false,
    enablePasteRules: false,
    autofocus: takesFocus && "end",
    editorProps: {
      attributes: {
        class: `${field.input} ${content.formatted} ${styles.rich}`,
        role: "textbox",
        "aria-multiline": "true",
        "aria-labelledby": id,
      },
      transformPastedHTML(html) {
        setLossy(LOST_IN_A_PASTE.test(html));
        return html.replace(/<(style|math)\b.*?<\/\1>|<(img|link)\b[^>]*>/gis, "");
      },
    },
    onCreate: ({ editor }) => void (pasted && editor.view.pasteHTML(pasted)),
    onUpdate({ editor }) {
      const now = blocksOf(editor.getJSON());
      const isEmpty = runsIn(now).length === 0 && !now.some(({ rows }) => rows);
      said.current = JSON.stringify(isEmpty ? null : now);
      onChange(isEmpty ? null : now);
    },
  });
  // The draft may be discarded or carried on from outside.
  const given = JSON.stringify(blocks);
  useEffect(() => {
    const isOwn =
      given === said.current ||
      (said.current === "null" &&
        runsIn(JSON.parse(given)).every((it) => !it.text && !it.picture && !it.audio));
    if (!isOwn) editor.commands.setContent(documentOf(JSON.parse(given)), { emitUpdate: false });
    said.current = given;
  }, [editor, given]);
  const { active, media } = useEditorState({
    editor,
    selector: ({ editor }) => ({
      active: TOOLS.map(([name]) => name).filter(
        (name) => name !== "plain" && editor.isActive(name),
      ),
      media: Object.entries(editor.getAttributes("media")).find(([, held]) => held),
    }),
  });

  function add(file: File | undefined) {
    const kind = file?.type.startsWith("audio/") ? "audio" : "picture";
    const insert = ({ id }: { id: string }) =>
      editor
        .chain()
        .focus()
        .insertContent({ type: "media", attrs: { [kind]: { id, alt: "" } } })
        .run();
    if (file) upload.mutate(file, { onSuccess: insert });
  }

  return (
    <div className={field.field}>
      <span id={id} className={field.label}>
        {label}
      </span>
      <div role="group" aria-label={t("rich.tools")} className={styles.toolbar}>
        {TOOLS.map(([name, Icon, act = (chain: Chain) => chain.toggleMark(name)]) => (
          <Button
            key={name}
            size="icon"
            variant={active.includes(name) ? "secondary" : "quiet"}
            aria-label={t(`rich.${name}`)}
            aria-pressed={active.includes(name)}
            onPress={() => act(editor.chain().focus()).run()}
          >
            <Icon />
          </Button>
        ))}
        <FileTrigger
          acceptedFileTypes={["image/*", "audio/*"]}
          onSelect={(files) => add(files?.[0])}
        >
          <Button
            size="icon"
            variant="quiet"
            aria-label={t("rich.media")}
            isPending={upload.isPending}
          >
            <FileImage />
          </Button>
        </FileTrigger>
      </div>
      <EditorContent editor={editor} />
      {active.includes("table") && (
        <div className={styles.toolbar}>
          {IN_A_TABLE.map((command) => (
            <Button
              key={command}
              variant="quiet"
              onPress={() => editor.chain().focus()[command]().run()}
            >
              {t(`rich.${command}`)}
            </Button>
          ))}
        </div>
      )}
      {media && (
        <TextField
          label={t("editor.alt")}
          hint={t("editor.altHint")}
          maxLength={4000}
          value={media[1].alt ?? ""}
          onChange={(alt) =>
            editor
              .chain()
              .updateAttributes("media", { [media[0]]: { ...media[1], alt } })
              .setNodeSelection(editor.state.selection.from)
              .run()
          }
        />
      )}
      {isLossy && (
        <Notice tone="caution" role="status">
          {t("rich.lostInPaste")}
        </Notice>
      )}
      <ErrorNotice error={upload.error} namespace="banks" />
    </div>
  );
}
