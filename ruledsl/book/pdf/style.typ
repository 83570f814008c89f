// The colours and the running text, which all pages share.
#let data = json("data.json")
#let (page-width, page-height) = data.page.map(each => each * 1mm)
#let is-narrow = page-width < 160mm
#let is-reference = data.sort == "reference"

#let ink = rgb("#1d1b18")
#let accent = rgb("#7a2318")
#let grey = rgb("#645e54")
#let hairline = rgb("#b9b2a4")
#let tint = rgb("#f4f0e6")
#let mark-colours = (added: rgb("#1f6b3a"), changed: rgb("#1f4f8a"), removed: accent)

// Lines start on the right in Hebrew and Arabic. Typst's strokes and insets know only `left` and `right`.
#let is-rtl = data.direction == "rtl"
#let at-start(value) = if is-rtl { (right: value) } else { (left: value) }

// Minimum column widths: the first for tables and indexes, and the second for running text.
#let widest-word = 10em
#let widest-hyphenated = 16em

// Lets an overlong word break after punctuation, and between letters only if a run of them is itself too wide.
#let broken(it) = {
  let fits(words, width) = measure(words).width <= width.to-absolute()
  if fits(it.text, widest-word) { return it }
  let letters = "[(«“„]*[\\p{Latin}\\p{Greek}\\p{Cyrillic}][\\p{Latin}\\p{Greek}\\p{Cyrillic}\\p{M}'’]*[-.,;:!?)»”]*"
  it.text.matches(regex("(" + letters + ")|.\\p{M}*")).map(found => {
    let (piece, all) = (found.text, found.text.clusters())
    if found.captures.first() == none or all.len() < 9 or fits(piece, widest-word) { return piece }
    if text.hyphenate != false and fits(piece, widest-hyphenated) { return text(hyphenate: true, piece) }
    (all.slice(0, 3).join(), ..all.slice(3, -4), all.slice(-4).join()).join("\u{ad}")
  }).join(box())
}

#let styled(body) = {
  set document(title: data.title, date: none)
  set text(font: "Libertinus Serif", fill: ink, lang: data.language, region: data.region, dir: if is-rtl { rtl } else { ltr })
  set par(leading: 0.55em, spacing: 0.85em, justification-limits: (tracking: (min: -0.008em, max: 0.015em)))
  set block(spacing: 0.85em)
  set list(marker: text(fill: accent, sym.bullet), indent: 0.3em, body-indent: 0.55em, spacing: 0.68em)
  set enum(numbering: n => text(fill: accent, weight: "semibold")[#n.], body-indent: 0.45em, spacing: 0.68em)
  show regex("\S{11,}"): it => context broken(it)
  body
}

#let phrase(nodes, on-dark: false) = for (at, node) in nodes.enumerate() {
  if type(node) == str {
    node
    continue
  }
  let body = phrase(node.text, on-dark: on-dark)
  let forms = (
    emphasis: () => emph(body),
    strong: () => strong(body),
    unbroken: () => box(body),
    link: () => link(label(node.to), text(fill: accent, body)),
    folio: () => link(label(node.to), context counter(page).at(label(node.to)).first()),
    // Words that send the reader to another page. They keep their room if it is this one, so that nothing moves.
    afar: () => context if locate(label(node.to)).page() == here().page() { hide(body) } else { body },
    address: () => link(node.to, text(fill: accent, hyphenate: false, body)),
    inserted: () => {
      let (fill, line) = if on-dark { (mark-colours.added, white) } else { (rgb("#dcefdc"), mark-colours.added) }
      highlight(fill: fill, underline(stroke: line, offset: 0.15em, body))
    },
    // The line overhangs, or the bar of a 4 would hide it. A wider space keeps two numbers from reading as one.
    struck: () => {
      h(0.1em)
      strike(stroke: 0.6pt + if on-dark { white } else { mark-colours.removed }, extent: 0.1em, text(fill: grey, body))
      if nodes.at(at + 1, default: none) == " " { h(0.35em) }
    },
  )
  forms.at(node.is)()
}

#let small-capitals(body) = text(tracking: 0.04em, hyphenate: false, smallcaps(body))

// Display type is made smaller until its longest word fits on a line, within reason.
#let fitted(words, size) = layout(space => {
  let widest = calc.max(1pt, ..words.split().map(word => measure(text(size: size, word)).width))
  let size = size * calc.min(1, space.width / calc.min(widest, widest-word.em * size))
  // A box keeps a compound on one line. But boxes follow the book's direction, so would reverse words that run against it.
  let from-the-right = "[\\p{Hebrew}\\p{Arabic}\\p{Syriac}\\p{Thaana}\\p{Nko}]"
  let against = regex(if is-rtl { "[\\p{L}--" + from-the-right + "]" } else { from-the-right })
  text(size: size, hyphenate: false, if words.contains(against) { words } else { words.split().map(box).join(" ") })
})
