// A question's formatted text, from `formatted.py`.
#let mono = "DejaVu Sans Mono"
#let colours = (
  red: rgb("#a82a22"),
  orange: rgb("#9a5b00"),
  green: rgb("#1d6b3f"),
  blue: rgb("#1763c6"),
  purple: rgb("#7b2fa8"),
)
#let styles = (
  bold: text.with(weight: "bold"),
  italic: text.with(font: "Libertinus Serif", style: "italic", size: 1.12em),
  underline: underline,
  strike: strike,
  overline: overline,
  raised: super,
  lowered: sub,
  code: text.with(font: mono, size: 0.9em),
  highlight: highlight,
)

#let draw-run(run) = if "formula" in run {
  let drawing = image(bytes(run.formula), format: "svg", alt: run.alt, width: 100%)
  box(drawing, width: calc.min(run.width, 24) * 1em, baseline: run.depth * 1em)
} else if "svg" in run {
  box(image(bytes(run.svg), format: "svg", alt: run.alt, height: 24mm))
} else {
  // Spaces at the start of a line are a program's indentation.
  let kept = run.text.replace(regex("(?m)^ {2,}"), found => "\u{a0}" * found.text.len())
  run.styles.fold([#kept], (body, style) => {
    if style in colours { text(fill: colours.at(style), body) } else { styles.at(style)(body) }
  })
}

#let draw-runs(runs) = runs.map(draw-run).join()

#let draw-formatted(blocks) = for piece in blocks {
  block(spacing: 0.7em, pad(left: piece.indent * 1.2em, {
    if piece.cells.len() > 0 {
      grid(
        columns: calc.max(..piece.cells.map(cell => cell.x + cell.across)),
        inset: 2.5pt,
        stroke: 0.4pt + luma(150),
        ..piece.cells.map(cell => grid.cell(
          x: cell.x,
          y: cell.y,
          colspan: cell.across,
          rowspan: cell.down,
          text(weight: if cell.bold { "bold" } else { "regular" }, [#draw-runs(cell.runs)]),
        )),
      )
    } else if piece.kind == "code" {
      text(font: mono, size: 0.9em, [#draw-runs(piece.runs)])
    } else {
      if piece.marker != none [#piece.marker~]
      draw-runs(piece.runs)
    }
  }))
}
