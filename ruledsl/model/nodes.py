"""The nodes that are evaluated or run, as one union, so that a pass over `walk` can match on them exhaustively."""

from __future__ import annotations

from typing import Literal, TypeGuard, assert_never, get_args

from ruledsl.model import cases as cs
from ruledsl.model import expressions as ex
from ruledsl.model import statements as st

Node = ex.Expression | st.Statement | cs.Case
_NODE_CLASSES = frozenset(get_args(Node))


def is_node(part: object) -> TypeGuard[Node]:
    return type(part) in _NODE_CLASSES


def callee(node: Node) -> tuple[Literal["value", "fact", "table", "event", "track", "way"], str] | None:
    """The declaration that `node` itself uses or runs, if there is one. Of a `way` that is its bans, stops and cost."""
    match node:
        case ex.Consult():
            return node.source, node.name
        case st.Raise():
            return "event", node.event
        case st.Offer():
            return "event", node.action
        case st.Follow():
            return "event", node.way
        case ex.Routes():
            return "way", node.way
        case cs.Case(outcome=outcome):
            match outcome:
                case cs.Advance():
                    return "track", node.rule
                case (
                    cs.Forbid()
                    | cs.Allow()
                    | cs.Stop()
                    | cs.Must()
                    | cs.Hide()
                    | cs.Cancel()
                    | cs.Adjust()
                    | cs.React()
                ):
                    return None
            assert_never(outcome)
        case ex.Constant() | ex.Variable() | ex.Read() | ex.Narrow() | ex.Require() | ex.Fit() | ex.ByKind():
            return None
        case ex.Arithmetic() | ex.Round() | ex.Compare() | ex.Present() | ex.Contains() | ex.Not() | ex.Logic():
            return None
        case ex.Apply() | ex.Query() | ex.Quantified() | ex.Collect() | ex.Roll() | ex.Handle() | ex.CountDice():
            return None
        case st.Change() | st.Let() | st.If() | st.ForEach() | st.Repeat() | st.Simultaneously() | st.Choose():
            return None
        case st.Pick() | st.Create() | st.Remove() | st.Win() | st.Halt() | ex.Landmark():
            return None
        case st.Tally() | st.End() | st.Shuffle():
            return None
    assert_never(node)
