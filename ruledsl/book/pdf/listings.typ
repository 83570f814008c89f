// The contents and the index: lines in groups, set in balanced columns.
#import "style.typ": *

#let line-gap = 0.5em
#let group-gap = 1.05em

// A group is a heading and its lines. The heading is kept with the first of them. A line has a `body`, its `words` as a
// string, and the room that it needs `beside` them.
#let chunks(groups) = groups.map(((head, lines)) => {
  let opening = block(breakable: false, above: group-gap, below: line-gap, {
    block(below: line-gap, head)
    if lines != () { block(above: line-gap, lines.first().body) }
  })
  let rest = lines.slice(calc.min(1, lines.len())).map(line => {
    (..line, body: block(breakable: false, spacing: line-gap, line.body), gap: line-gap)
  })
  ((body: opening, gap: group-gap), ..rest)
}).flatten()

// How many sets of columns come before the last, and where that starts. The first is `room` high, the rest `full`.
#let last-set(heights, count, room, full) = {
  let (at, before) = (0, 0)
  while heights.slice(at).sum(default: 0pt) / count + calc.max(..heights) > room {
    let start = at
    for _ in range(count) {
      let filled = -line-gap.to-absolute()
      while at < heights.len() and filled + heights.at(at) <= room {
        filled += heights.at(at)
        at += 1
      }
    }
    if at == heights.len() or (at == start and room == full) { return (before: before, start: none) }
    room = full
    before += 1
  }
  (before: before, start: at)
}

// Typst fills one column before it starts the next, so the last set is balanced with explicit breaks.
// The second of the two `sizes` is taken if that saves a set.
#let level-columns(count, sizes, groups, room, full) = layout(space => {
  let width = (space.width - (count - 1) * columns.gutter.length) / count
  let all = chunks(groups)
  // Typst keeps all that it measures, in each of its passes. So a line is set on trial only if it might wrap, which
  // its bare words show at much less cost. The margin is for bold figures.
  let ems = all.map(each => if "words" in each { 1.03 * measure(each.words).width / text.size + each.beside.em })
  let plan(size) = {
    let height(body) = measure(text(size: size, body), width: width).height
    let one-line = height[0]
    let heights = all.zip(ems).map(((each, wide)) => {
      (if wide != none and wide * size <= width { one-line } else { height(each.body) }) + each.gap.em * size
    })
    (size: size, heights: heights, ..last-set(heights, count, room, full))
  }
  let usual = plan(sizes.first())
  let small = if usual.before > 0 { plan(sizes.last()) } else { usual }
  let (size, heights, start) = if small.before < usual.before { small } else { usual }
  set text(size: size)
  let (filled, column) = (0pt, 1)
  columns(count, for (at, chunk) in all.enumerate() {
    if start != none and at >= start {
      if column < count and filled + heights.at(at) / 2 > column * heights.slice(start).sum() / count {
        column += 1
        colbreak(weak: true)
      }
      filled += heights.at(at)
    }
    chunk.body
  })
})

#let contents-line(anchor, number, title) = link(label(anchor), grid(
  columns: (2.6em, 1fr, 1.7em),
  align: (start, start, end + bottom),
  number,
  [#title#box(width: 1fr, inset: at-start(0.3em), text(fill: hairline, weight: "regular", repeat(gap: 0.2em)[.]))],
  context str(locate(label(anchor)).page()),
))

#let rules(nodes) = nodes.map(node => {
  if node.is == "marked" { rules(node.body) } else if node.is == "article" and node.anchor != none { node } else { () }
}).flatten()

#let contents-groups(sections) = sections.map(section => (
  strong(contents-line(section.anchor, text(fill: accent, section.number), section.title)),
  rules(section.body).map(rule => (
    body: contents-line(rule.anchor, text(fill: grey, rule.number), rule.title),
    words: rule.title,
    beside: 4.6em,
  )),
))

// The pages on which the rules begin.
#let pages(places) = {
  let found = (:)
  for (anchor, defines) in places {
    let number = locate(label(anchor)).page()
    if defines or str(number) not in found { found.insert(str(number), (number: number, to: anchor, defines: defines)) }
  }
  found.values().sorted(key: each => each.number)
}

#let index-line(line) = {
  let found = pages(line.places)
  let shown(each) = link(label(each.to), if each.defines { strong(str(each.number)) } else { str(each.number) })
  (
    body: par(hanging-indent: 1em)[#line.term #text(fill: grey)[(#line.rules)], #found.map(shown).join(", ")],
    words: line.term + " (" + line.rules + "), " + found.map(each => str(each.number)).join(", "),
    beside: 0em,
  )
}

#let index-groups(node) = node.groups.map(((letter, lines)) => (
  text(fill: accent, weight: "bold", size: 1.15em, letter),
  lines.map(index-line),
))
