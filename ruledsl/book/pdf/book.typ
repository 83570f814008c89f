// A whole book: the title page, the preface and contents, the chapters, and the index.
#import "style.typ": *
#import "chart.typ": chart, is-wider
#import "listings.typ": contents-groups, index-groups, level-columns
#import "parts.typ": badge, captioned, parts, picture

#show: styled
#set text(size: if is-narrow { 9.5pt } else { 10.5pt })
#set page(width: page-width, height: page-height, binding: if is-rtl { right } else { left })
#set columns(gutter: 7mm)

#let margin = if is-narrow {
  (inside: 17mm, outside: 14mm, top: 20mm, bottom: 19mm)
} else {
  (inside: 20mm, outside: 16mm, top: 24mm, bottom: 22mm)
}
#let across = page-width - margin.inside - margin.outside

// ---------------------------------------------------------------- title page

#page(margin: 0.11 * page-width, background: {
  place(center + horizon, rect(width: 100% - 18mm, height: 100% - 18mm, stroke: 1.6pt + accent))
  place(center + horizon, rect(width: 100% - 21mm, height: 100% - 21mm, stroke: 0.4pt + accent))
}, {
  set align(center)
  set text(size: if is-narrow { 10pt } else { 13pt })
  v(2fr)
  set par(leading: 0.35em)
  let size = if data.title.clusters().len() > 70 { 20pt } else if is-narrow { 31pt } else { 42pt }
  text(weight: "bold", fill: accent, fitted(data.title, size))
  v(0.9em)
  line(length: 22%, stroke: 0.8pt + accent)
  v(0.7em)
  set par(leading: 0.55em)
  text(size: 1.35em, style: "italic", data.subtitle)
  v(1.4fr)
  if data.cover != none {
    picture(data.cover, tallest: 0.4 * page-height)
    text(size: 0.85em, style: "italic", phrase(data.cover.caption))
  }
  v(2fr)
  block(below: 1.1em, text(size: 1.05em, weight: "semibold", small-capitals(data.edition)))
  set text(size: 0.82em, fill: grey)
  for line in data.credits + data.notices { block(width: 85%, par(phrase(line))) }
})

// ---------------------------------------------------------------- running heads

#let chapter-name(number, title) = if number == "" { title } else { number + ". " + title }

// A running head has one line. Longer text is truncated, at a word boundary if a whole word fits.
#let clipped(words, room) = {
  let letters = words.clusters().slice(0, calc.min(150, words.clusters().len()))
  let shown = letters.join()
  while measure(small-capitals(shown)).width > room {
    let _ = letters.pop()
    let kept = letters.join(default: "")
    let whole = if words.slice(kept.len()).starts-with(" ") { kept } else { kept.replace(regex(" \\S*$"), "") }
    shown = whole.trim(regex("[ ,;:]"), at: end) + "…"
  }
  small-capitals(shown)
}

// A stack keeps the order of its parts, whichever script they are in.
#let in-a-row(..parts) = stack(dir: text.dir, ..parts)
#let facing(outer, inner) = if calc.odd(here().page()) { in-a-row(inner, 1fr, outer) } else { in-a-row(outer, 1fr, inner) }

// Found by halving. Typst remembers each page number that it is asked for, so asking for all of them on every page
// would take memory by the square of the book's length.
#let on-page(target, page) = {
  let all = query(target)
  let count-before(page) = {
    let (low, high) = (0, all.len())
    while low < high {
      let middle = calc.quo(low + high, 2)
      if all.at(middle).location().page() < page { low = middle + 1 } else { high = middle }
    }
    low
  }
  all.slice(count-before(page), count-before(page + 1))
}

// The chapter of the first rule that begins on the page, like a dictionary's guide word. A map that has the
// page to itself brings its own.
#let running-head = context {
  let page = here().page()
  let (rules, opened) = (on-page(<rule>, page), on-page(<plate>, page) + on-page(<section>, page))
  let before = query(selector(<section>).before(if rules != () { rules.first().location() } else { here() }))
  let section = if rules == () and opened != () { opened.first() } else { before.at(-1, default: none) }
  let numbers = rules.map(each => each.value.number)
  set text(size: 8.5pt, fill: grey)
  let guide = if numbers != () {
    text(weight: "bold", fill: accent, (numbers.first(), numbers.last()).dedup().join("–"))
  }
  let room = across - measure([#guide]).width - 9mm
  let wanted = if section == none { 0pt } else { measure(small-capitals(section.value)).width }
  let title = clipped(data.title, calc.max(0.4 * room, room - wanted))
  let chapter = if section != none { clipped(section.value, room - measure(title).width + 1pt) }
  let outer = (chapter, guide).filter(each => each != none)
  block(width: 100%, stroke: (bottom: 0.4pt + hairline), inset: (bottom: 0.5em), facing(
    in-a-row(spacing: 1em, ..if calc.odd(page) { outer } else { outer.rev() }),
    title,
  ))
}

#set page(
  margin: margin,
  columns: if is-narrow { 1 } else { 2 },
  header: running-head,
  header-ascent: 28%,
  numbering: "1",
  footer: context facing(text(size: 9pt, weight: "semibold", counter(page).display()), []),
)
#set par(justify: true)

#show heading.where(level: 1): it => block(
  sticky: true,
  breakable: false,
  width: 100%,
  above: 0pt,
  below: 0.7em,
  stroke: (bottom: 1.2pt + accent),
  inset: (bottom: 0.38em),
  par(justify: false, leading: 0.4em, text(size: 15.5pt, weight: "bold", fill: accent, hyphenate: false, it.body)),
)

// A section starts only if there is `room` for some of it. Nested columns would not move to the next page themselves.
#let opening(title, anchor, room: 26mm) = {
  block(breakable: false, height: room, above: 21pt, below: 0pt)
  v(-room)
  heading(level: 1, title + [#metadata(title)<section>#metadata(none)#label(anchor)])
}

// ---------------------------------------------------------------- the pages

// `groups` is a function, since the index needs to know its pages before it can be measured.
#let listing(count, sizes, groups) = {
  set par(justify: false, leading: 0.42em)
  set text(hyphenate: false, size: sizes.last())
  let foot = page-height - margin.bottom
  context level-columns(count, sizes, groups(), foot - here().position().y, foot - margin.top)
}

#if data.sections != () or data.preface != () {
  set page(columns: 1) if not is-narrow
  text(size: 1.06em, parts(data.preface))
  if data.sections != () {
    opening(data.labels.contents, "contents", room: 60mm)
    listing(if is-narrow { 2 } else { 3 }, if is-narrow { (8.5pt, 8pt) } else { (10pt, 9pt) }, () => contents-groups(data.sections))
  }
}

// A table too wide for a column floats across the foot of the page, under its rule's name, unless it is also long.
// So does a wide map. Either may land on a later page, so the rule gives the page number.
#let spread(chapter, node) = {
  let is-marked = node.is == "marked" and node.body.len() == 1
  let rule = if is-marked { node.body.first() } else { node }
  let is-map(each) = each.is == "figure" and each.pointer != ""
  if is-narrow or rule.is != "article" or rule.body.all(each => each.is != "chart" and not is-map(each)) {
    return parts((node,))
  }
  context {
    let spans(each) = is-map(each) or (
      each.is == "chart"
        and is-wider(each, (across - columns.gutter.length) / 2)
        and measure(chart(each), width: across).height < 0.4 * page-height
    )
    let target(at) = "table-" + rule.number + "-" + str(at)
    let pointer(at) = {
      let template = rule.body.at(at).at("pointer", default: data.labels.table_page)
      let words = template.split("{page}").intersperse((is: "folio", to: target(at), text: ()))
      let pointed = if is-map(rule.body.at(at)) { ((is: "afar", to: target(at), text: words),) } else { words }
      (is: "paragraph", leads: false, text: ((is: "emphasis", text: pointed),))
    }
    // One pointer serves for a map and its parts.
    let kept = rule.body.enumerate().filter(((at, each)) => not is-map(each) or at == rule.body.position(is-map))
    let rest = (..rule, body: kept.map(((at, each)) => if spans(each) { pointer(at) } else { each }))
    parts((if is-marked { (..node, body: (rest,)) } else { rest },))
    for (at, each) in rule.body.enumerate().filter(((_, each)) => spans(each)) {
      let name = [#metadata(none)#label(target(at))] + strong(text(fill: accent, rule.number) + " " + rule.title)
      let flag = if is-marked { badge(node.mark) + " " }
      let body = if is-map(each) { captioned(each) } else { chart(each) }
      let whole = block(width: across, flag + name + body)
      let float = place.with(scope: "parent", float: true)
      // A float that is most of a page would push its own rule on to the next. One that is all of it waits its turn.
      if measure(whole).height > 0.6 * page-height {
        // Typst forces a float on to a page whose last column is still of full height. This sliver shortens it,
        // yet is thin enough to fit on the page of the map before.
        float(bottom, clearance: 0pt, block(height: 1e-7pt))
        let height = page-height - margin.top - margin.bottom
        float(top, clearance: 0pt, block(height: height, [#metadata(chapter)<plate>] + whole))
      } else {
        // On a later page than its rule, a map goes above the rules that follow.
        let is-later = is-map(each) and query(label(target(at))).any(it => it.location().page() > here().page())
        float(if is-later { top } else { bottom }, clearance: 1.2em, whole)
      }
    }
  }
}

#for section in data.sections {
  let index = section.body.find(node => node.is == "index")
  let name = chapter-name(section.number, section.title)
  opening(name, section.anchor, room: if index == none { 26mm } else { 55mm })
  if index == none { section.body.map(spread.with(name)).join() } else {
    block(sticky: true, below: 1.2em, text(size: 0.92em, style: "italic", data.labels.page_numbers))
    set columns(gutter: 3mm)
    listing(if is-narrow { 3 } else { 2 }, (8.5pt, 8pt), () => index-groups(index))
  }
}
