// Tables. One that is too wide is set smaller, and then cut into several that each repeat its first column.
#import "style.typ": *

#let inset = (x: 0.45em, y: 0.38em)

#let heading-cell(cell) = text(fill: white, weight: "semibold", {
  show text: set text(fill: white)
  phrase(cell)
})

// For each column, the least width that it can do with and the width at which no cell wraps.
#let needs(node, size) = node.columns.enumerate().map(((at, column)) => {
  let width(body) = measure(text(size: size, body)).width + 2 * inset.x.em * size + 0.5pt
  let cells = node.rows.map(row => phrase(row.at(at))) + node.head.slice(calc.min(at, node.head.len())).slice(0, calc.min(1, node.head.len())).map(heading-cell)
  let most = calc.max(0pt, ..cells.map(width))
  let words = column.words.map(word => width(text(weight: "semibold", word)))
  (least: calc.min(most, width(box(width: widest-word)), calc.max(0pt, ..words)), most: most)
})

// As a browser shares out a table: each column gets its least, and the rest goes by how much more it could use.
#let widths(needs, room) = {
  let (least, most) = (needs.map(each => each.least).sum(), needs.map(each => each.most).sum())
  if most <= room or most == least { return needs.map(each => each.most * (room / most)) }
  if least >= room { return needs.map(each => each.least * (room / least)) }
  // Short cells are spared from wrapping, if that leaves the long ones enough.
  let spared = needs.map(each => if each.most < room / needs.len() { (..each, least: each.most) } else { each })
  let needs = if spared.map(each => each.least).sum() < 0.9 * room { spared } else { needs }
  let least = needs.map(each => each.least).sum()
  needs.map(each => each.least + (each.most - each.least) * ((room - least) / (most - least)))
}

#let runs(needs, room) = {
  let (runs, taken) = (((0,),), needs.first().least)
  for (at, need) in needs.enumerate().slice(1) {
    if taken + need.least > room and runs.last().len() > 1 {
      runs.push((0,))
      taken = needs.first().least
    }
    runs.last().push(at)
    taken += need.least
  }
  runs
}

#let drawn(node, shown, widths) = {
  let has-head = node.head.len() > 0
  let is-short(row) = repr(row).len() < 600
  table(
    columns: widths,
    inset: inset,
    align: (x, y) => (if node.columns.at(shown.at(x)).centred { center } else { start }) + (if has-head and y == 0 { bottom } else { top }),
    fill: (_, y) => if has-head and y == 0 { rgb("#45403a") } else if calc.even(y) { tint } else { white },
    stroke: none,
    ..if has-head { (table.header(..shown.map(at => heading-cell(node.head.at(at)))),) },
    ..node.rows.map(row => shown.map(at => table.cell(breakable: not is-short(row), phrase(row.at(at))))).flatten(),
    table.hline(stroke: 0.6pt + rgb("#45403a")),
  )
}

#let chart(node) = if node.columns.len() > 0 {
  set par(justify: false, leading: 0.42em)
  set text(hyphenate: false)
  block(above: 0.7em, below: 0.85em, layout(space => {
    let size = 0.9 * text.size
    let wanted = needs(node, size)
    if wanted.map(each => each.least).sum() > space.width {
      size = 0.8 * text.size
      wanted = needs(node, size)
    }
    set text(size: size)
    for shown in runs(wanted, space.width) {
      let whole = drawn(node, shown, widths(shown.map(at => wanted.at(at)), space.width))
      block(breakable: measure(whole).height > 0.28 * page-height, whole)
    }
  }))
}
