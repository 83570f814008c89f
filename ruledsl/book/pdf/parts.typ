// The parts of the document tree. The index is in listings.typ.
#import "style.typ": *
#import "chart.typ": chart

#let picture(node, tallest: 0.6 * page-height) = layout(space => {
  let shown(width) = image(node.file, alt: node.alt, width: width)
  let width = if node.width == none { space.width } else { calc.min(space.width, node.width * 1mm) }
  shown(width * calc.min(1, tallest / measure(shown(width)).height))
})

// A map may take a whole page.
#let captioned(node) = block(breakable: false, width: 100%, above: 0.9em, below: 1em, {
  set align(center)
  set par(justify: false)
  picture(node, ..if node.pointer != "" { (tallest: 0.72 * page-height) })
  if node.caption.len() > 0 { block(above: 0.55em, text(size: 0.88em, style: "italic", phrase(node.caption))) }
})

// A short block is not split across columns or pages. `framed` takes whether it may break.
#let together(framed, most: 0.14 * page-height) = layout(space => {
  framed(measure(framed(false), width: space.width).height > most)
})

#let aside(node) = block(above: 0.8em, below: 0.85em, together(breakable => block(
  breakable: breakable,
  width: 100%,
  stroke: at-start(1.5pt + hairline),
  inset: (..at-start(0.75em), y: 0.15em),
  text(size: 0.92em, par[#text(weight: "semibold", fill: grey, small-capitals(node.label)) #phrase(node.text)]),
)))

#let badge(mark) = box(
  fill: mark-colours.at(mark),
  radius: 1.5pt,
  inset: (x: 0.35em),
  outset: (y: 0.2em),
  text(size: 0.8em, fill: white, weight: "bold", small-capitals(data.labels.at(mark))),
)

// In a book, a rule's title is a heading, which gives it its bookmark and its line in the contents.
#let run-in(node) = {
  let words = text(weight: "bold", hyphenate: false, {
    if node.label != "" { text(fill: accent, node.label) }
    if node.label != "" and node.heading != "" { " " }
    if node.is-part { emph(node.heading) } else { node.heading }
  }) + phrase(node.mark)
  if node.anchor == none { return words }
  if node.is-part { return [#box[#metadata(none)#label(node.anchor)]#words] }
  let entry = heading(level: 2, numbering: none, supplement: node.number, node.number + " " + node.title)
  [#show heading: none
    #box[#entry#metadata((number: node.number, title: node.title))<rule>#metadata(none)#label(node.anchor)]#words]
}

// An example's picture comes straight after its title, so that it cannot be taken for the next one's. Without one, a
// short first paragraph stays with the second.
#let opened(example) = {
  let is-lifted(node) = node.is == "figure" and not example.is-odds
  let body = example.body.filter(is-lifted) + example.body.filter(node => not is-lifted(node))
  if body.len() > 1 and body.first().is == "paragraph" and repr(body.first().text).len() < 200 {
    body.first().leads = true
  }
  body
}

// `lead` runs into the first paragraph. `gap` is the space above a rule.
#let parts(nodes, lead: none, gap: 1.25em, depth: 0) = {
  let opens-with(..sorts) = nodes.len() > 0 and nodes.first().is in sorts.pos()
  if lead != none and not opens-with("paragraph", "article", "example", "marked") {
    block(sticky: nodes.len() > 0, par(lead))
    lead = none
  }
  for (at, node) in nodes.enumerate() {
    let next = nodes.at(at + 1, default: (is: none)).is
    let opening = if lead != none { lead + " " }
    lead = none
    let forms = (
      paragraph: () => {
        let words = par(opening + phrase(node.text))
        // A short paragraph stays with the table, picture or ruling after it, and any paragraph with its list.
        let is-brief = repr(node.text).len() < 200 and next in ("chart", "figure", "aside")
        block(sticky: node.leads or is-brief, width: 100%, spacing: 0.68 * gap, words)
      },
      items: () => block(above: 0.54 * gap, below: 0.68 * gap, width: 100%, {
        (if node.ordered { enum } else { list })(tight: false, ..node.items.map(parts.with(gap: gap)))
      }),
      chart: () => chart(node),
      aside: () => aside(node),
      figure: () => captioned(node),
      ruling: () => block(spacing: 0.7em, text(size: 0.94em, par[#box[#metadata(none)#label(node.anchor)]#phrase(node.text)])),
      article: () => block(
        width: 100%,
        spacing: if depth == 0 { gap } else { 0.7em },
        inset: at-start(if depth == 0 { 0pt } else { 0.8em }),
        parts(node.body, lead: opening + run-in(node), gap: gap, depth: depth + 1),
      ),
      // Figures mean nothing away from their title, so odds stay whole unless they are very long.
      example: () => block(above: gap, below: gap, together(..if node.is-odds { (most: 0.5 * page-height) }, breakable => block(
        breakable: breakable,
        width: 100%,
        fill: tint,
        inset: (x: 0.8em, y: 0.75em),
        {
          set text(size: 0.94em)
          let title = opening + text(fill: accent, weight: "bold", node.title)
          block(sticky: true, below: 0.75em, par(justify: false, title))
          parts(opened(node), gap: gap)
        },
      ))),
      marked: () => block(
        width: 100%,
        above: gap,
        below: gap,
        stroke: at-start(1.8pt + mark-colours.at(node.mark)),
        inset: at-start(0.7em),
        outset: (y: 0.2em),
        parts(node.body, lead: opening + badge(node.mark), gap: gap, depth: depth),
      ),
      glossary: () => {
        set text(size: 0.92em)
        set par(hanging-indent: 1em, spacing: 0.8em, justify: false)
        for each in node.definitions { par[#strong(each.term) #phrase(each.text)] }
      },
    )
    forms.at(node.is)()
  }
}
