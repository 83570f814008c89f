// Tables. One that is too wide is set smaller, and then cut into several that each repeat its first column.
#import "style.typ": *

#let band = rgb("#45403a")
// The quick reference chooses its own size of type, and nothing on it is smaller.
#let (usual, smallest) = if is-reference { (1, 1) } else { (0.88, 0.8) }
#let inset = if is-reference { (x: 0.4em, y: 0.3em) } else { (x: 0.45em, y: 0.38em) }

#let heading-cell(cell) = text(fill: white, weight: "semibold", {
  show text: set text(fill: white)
  phrase(cell, on-dark: true)
})

// For each column: the unwrapped width of each cell, the largest of those, and the minimum usable width.
#let needs(node, size) = node.columns.enumerate().map(((at, column)) => {
  let width(body) = measure(text(size: size, body)).width + 2 * inset.x.em * size + 0.5pt
  let head = if node.head == () { () } else { (heading-cell(node.head.at(at)),) }
  let in-order = (head + node.rows.map(row => phrase(row.at(at)))).map(width)
  let cells = in-order.sorted()
  let words = column.words.map(word => width(text(weight: "semibold", word)))
  let least = calc.min(cells.last(), width(box(width: widest-word)), calc.max(width(none), ..words))
  (cells: cells, in-order: in-order, most: cells.last(), least: least)
})

// Spare width goes first to columns of running text, then to wherever it keeps most cells from wrapping.
#let widths(needs, room) = {
  let total(key) = needs.map(each => each.at(key)).sum()
  if total("most") <= room { return needs.map(each => each.most * (room / total("most"))) }
  if total("least") >= room { return needs.map(each => each.least * (room / total("least"))) }
  let topped-up(given, wanted, share) = {
    let lacks = given.zip(wanted).map(((has, wants)) => calc.max(0pt, wants - has))
    let part = calc.min(1, share * (room - given.sum()) / calc.max(0.01pt, lacks.sum()))
    given.zip(lacks).map(((has, lack)) => has + lack * part)
  }
  let typical = needs.map(each => calc.max(each.cells.sum() / each.cells.len() / 2, each.most / 3))
  let given = topped-up(needs.map(each => each.least), typical, 0.8)
  while true {
    let offers = needs.enumerate().map(((at, need)) => {
      let wider = need.cells.filter(each => given.at(at) < each and each - given.at(at) <= room - given.sum())
      wider.enumerate().map(((count, each)) => (at: at, width: each, gain: (count + 1) / (each - given.at(at)).pt()))
    }).flatten()
    if offers == () { break }
    let best = offers.sorted(key: offer => offer.gain).last()
    given.at(best.at) = best.width
  }
  topped-up(given, needs.map(each => each.most), 1)
}

// For the quick reference, where height is what counts. Spare width goes, a little at a time, to wherever it saves most.
#let lowest-widths(needs, room) = {
  let given = needs.map(each => each.least)
  if needs.map(each => each.most).sum() <= room or given.sum() >= room { return widths(needs, room) }
  // A row is as tall as its tallest cell. Powers stand in for that maximum, so that every little counts for something.
  let loads(need, width) = need.in-order.map(each => calc.pow(calc.max(1, each / width), 4))
  let step = (room - given.sum()) / 20
  for _ in range(20) {
    let now = needs.zip(given).map(((need, width)) => loads(need, width))
    let rows = range(now.first().len()).map(row => now.map(each => each.at(row)).sum())
    let height(at) = rows.zip(now.at(at), loads(needs.at(at), given.at(at) + step)).map(((row, old, new)) => {
      calc.root(row - old + new - needs.len() + 1, 4)
    }).sum()
    given.at(range(needs.len()).sorted(key: height).first()) += step
  }
  given
}

// A ledger has a label, an amount and a rule's number. All ledgers line up, whatever they hold.
#let ledger-widths(needs, room, size) = {
  let number = calc.max(needs.last().most, 2.9 * size)
  let (label, amount) = needs.map(each => each.most).slice(0, 2)
  if label + amount + number <= room { (room - amount - number, amount, number) } else {
    lowest-widths(needs.slice(0, 2), room - number) + (number,)
  }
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
    align: (x, y) => {
      let across = if "is-ledger" in node and x > 0 { end } else if node.columns.at(shown.at(x)).centred { center } else { start }
      across + if has-head and y == 0 { bottom } else { top }
    },
    fill: (_, y) => if has-head and y == 0 { band } else if calc.even(y) { tint } else { white },
    // Without this, a viewer shows a seam between one dark cell and the next.
    stroke: (_, y) => if has-head and y == 0 { (x: 0.6pt + band) },
    ..if has-head { (table.header(..shown.map(at => heading-cell(node.head.at(at)))),) },
    ..node.rows.map(row => shown.map(at => table.cell(breakable: not is-short(row), phrase(row.at(at))))).flatten(),
    table.hline(stroke: 0.6pt + band),
  )
}

#let is-wider(node, room, size: auto) = {
  needs(node, smallest * if size == auto { text.size } else { size }).map(each => each.least).sum(default: 0pt) > room
}

#let chart(node) = if node.columns.len() > 0 {
  set par(justify: false, leading: 0.42em)
  set text(hyphenate: false)
  block(above: 0.7em, below: 0.85em, layout(space => {
    let size = usual * text.size
    let wanted = needs(node, size)
    if wanted.map(each => each.least).sum() > space.width {
      size = smallest * text.size
      wanted = needs(node, size)
    }
    set text(size: size)
    for shown in runs(wanted, space.width) {
      let own = shown.map(at => wanted.at(at))
      let whole = drawn(node, shown, if "is-ledger" in node and own.len() == 3 {
        ledger-widths(own, space.width, size)
      } else { (if is-reference { lowest-widths } else { widths })(own, space.width) })
      block(breakable: measure(whole).height > 0.28 * page-height, whole)
    }
  }))
}
