// The lines of the index, with the pages on which their rules begin.
#import "style.typ": *

#let pages(places) = {
  let found = (:)
  for (anchor, defines) in places {
    let number = locate(label(anchor)).page()
    if defines or str(number) not in found { found.insert(str(number), (number: number, to: anchor, defines: defines)) }
  }
  let shown(each) = link(label(each.to), if each.defines { strong(str(each.number)) } else { str(each.number) })
  found.values().sorted(key: each => each.number).map(shown).join(", ")
}

#let index(node) = {
  set par(justify: false, hanging-indent: 1em, leading: 0.42em, spacing: 0.46em)
  set text(size: 0.92em, hyphenate: false)
  for (letter, lines) in node.groups {
    block(sticky: true, above: 1em, below: 0.5em, text(fill: accent, weight: "bold", size: 1.15em, letter))
    for line in lines { par[#line.term #text(fill: grey)[(#line.rules)], #context pages(line.places)] }
  }
}
