// Everything shown arrives as JSON strings, which Typst never reads as markup.
#import "formatted.typ": draw-formatted
#let report = json(bytes(sys.inputs.report))

#let point = report.size * 1pt
#let ink = rgb("#1f2933")
#let grey = rgb("#55606c")
#let rule = rgb("#d5dae0")
#let teal = rgb("#14665e")
#let severities = (
  note: (edge: grey, fill: rgb("#f1f3f5")),
  caution: (edge: rgb("#9a5b00"), fill: rgb("#fdf3dc")),
  invalid: (edge: rgb("#a61b1b"), fill: rgb("#fde8e8")),
)

#set document(title: report.parts.first().title)
#set text(font: "Liberation Sans", size: 10 * point, fill: ink, lang: report.language)
#set par(leading: 0.6em, spacing: 1.05em)
#set page(paper: "a4", margin: (x: 18mm, top: 16mm, bottom: 22mm))
#set page(background: if report.draft != "" {
  pdf.artifact(rotate(-50deg, text(size: 96pt, weight: "bold", fill: rgb("#eef0f2"), upper(report.draft))))
})
#show title: set text(size: 19 * point)
#show heading: set text(size: 13 * point, fill: teal)
#show heading: set block(above: 1.35em, below: 0.7em)
// A line may break between boxes, so an unbroken name wraps and gains no characters.
#show regex("[^ \n]{20,}"): word => word.text.clusters().map(box).join()

#let picture(source, ..size) = image(bytes(source.svg), format: "svg", alt: source.alt, ..size)

#let draw-text(content) = {
  if content.style == "point" { return block(spacing: 0.75em, list(content.text)) }
  let styles = (lead: (size: 12 * point), body: (:), small: (size: 8.5 * point, fill: grey))
  block(text(..styles.at(content.style), par(content.text)))
}

#let draw-flag(content) = {
  let colours = severities.at(content.severity)
  block(
    width: 100%,
    inset: (x: 9pt, y: 7pt),
    spacing: 0.9em,
    breakable: false,
    fill: colours.fill,
    stroke: (left: 3pt + colours.edge),
    par(content.text),
  )
}

#let draw-chart(content) = {
  show figure.caption: set text(size: 8.5 * point, fill: grey)
  let width = report.size * if content.wide { 100% } else { 110mm }
  figure(picture(content.picture, width: width), caption: content.caption, numbering: none)
}

#let draw-cell(cell) = if "formatted" in cell {
  draw-formatted(cell.formatted)
} else if "picture" in cell {
  grid(
    columns: 2,
    column-gutter: 4pt,
    align: horizon,
    picture(cell.picture, height: 20pt),
    cell.text,
  )
} else { cell.text }

#let draw-table(content) = {
  set text(size: 8.5 * point)
  // The column of words with the longest text takes up the spare width, unless a few short
  // columns would then be left far apart. Other long ones wrap, and leave it room.
  let lengths = content.columns.enumerate().map(((index, column)) => {
    if column.align == "end" { return 0 }
    calc.max(0, ..content.rows.map(row => row.at(index).text.clusters().len()))
  })
  let widest = lengths.position(length => length == calc.max(..lengths))
  let sparse = lengths.len() <= 3 and calc.max(..lengths) < 60 and lengths.last() < 40 and lengths.first() > 0
  block(breakable: content.rows.len() > 6, above: 1.4em, below: 1.4em, {
    block(sticky: true, below: 0.6em, text(size: 9.5 * point, weight: "bold", content.caption))
    // A formatted question may be taller than a page.
    set table.cell(breakable: content.rows.flatten().any(cell => "formatted" in cell))
    table(
      columns: range(lengths.len()).map(index => {
        if index == widest { 2fr } else if sparse or lengths.at(index) > 30 { 1fr } else { auto }
      }),
      align: content.columns.map(column => horizon + if column.align == "end" { end } else { start }),
      inset: (x: 5pt, y: 3.5pt),
      stroke: (_, row) => (bottom: if row == 0 { 0.8pt + grey } else { 0.4pt + rule }),
      table.header(..content.columns.map(column => text(size: 8 * point, weight: "bold", column.title))),
      ..content.rows.flatten().map(draw-cell),
    )
  })
}

#let painters = (text: draw-text, flag: draw-flag, chart: draw-chart, table: draw-table)

#let footer(partial) = context {
  set text(size: 8 * point, fill: grey)
  let number = report.footer.page
    .replace("{pages}", str(counter(page).final().first()))
    .replace("{page}", str(here().page()))
  grid(
    columns: (1fr, auto, auto),
    column-gutter: 12pt,
    report.footer.taker,
    text(weight: "bold", fill: ink, upper(
      (report.draft, if partial { report.footer.partial } else { "" }).filter(it => it != "").join(" · ", default: ""),
    )),
    number,
  )
}

#let draw-facts(facts) = block(width: 100%, inset: (y: 7pt), stroke: (y: 0.6pt + rule), {
  set text(size: 9 * point)
  grid(
    columns: (auto, 1fr, auto, 1fr),
    column-gutter: 9pt,
    row-gutter: 6pt,
    ..facts.map(fact => (text(fill: grey, fact.label), fact.value)).flatten(),
  )
})

#let draw-letterhead(head) = block(below: 1.6em, grid(
  columns: (1fr, auto),
  column-gutter: 12pt,
  align: (start + horizon, end + horizon),
  if head.logo != none { picture(head.logo, height: 16mm) },
  text(size: 9 * point, fill: grey, par(head.text)),
))

#let draw-section(section, level) = {
  heading(level: level, section.title)
  for (index, piece) in section.blocks.enumerate() {
    // An opening paragraph stays on the page of the figure or table that it explains.
    let introduces = index == 0 and section.blocks.len() > 1 and piece.kind == "text"
    let drawn = painters.at(piece.kind)(piece.at(piece.kind))
    // Small print at the end does not get a page to itself.
    let precedes-small = index == section.blocks.len() - 2 and section.blocks.last().at("text", default: (:)).at("style", default: "") == "small"
    if introduces or (precedes-small and piece.kind == "text") { block(sticky: true, drawn) } else { drawn }
  }
}

// The first part gives the document its title. The others are chapters of it.
#for (index, part) in report.parts.enumerate() {
  page(footer: footer(part.partial), {
    if index == 0 and report.letterhead != none { draw-letterhead(report.letterhead) }
    if index == 0 { title(part.title) } else { heading(text(size: 19 * point, fill: ink, part.title)) }
    draw-facts(part.facts)
    for section in part.sections { draw-section(section, if index == 0 { 1 } else { 2 }) }
    if report.most_pages != none {
      context {
        let pages = counter(page).final().first()
        let spills = report.avoids_spill and pages > 1 and here().position().y < 46mm
        assert(pages <= report.most_pages and not spills, message: "too many pages")
      }
    }
  })
}
