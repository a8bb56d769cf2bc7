"""Markdown as a tree of nodes, which the panel builds without ever parsing HTML."""

from functools import cache
from typing import TYPE_CHECKING

from pie_host.protocol.transcript import AnswerItem, Item, MarkdownNode

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode


def for_panel(item: Item) -> Item:
    if not isinstance(item, AnswerItem):
        return item
    from markdown_it.tree import SyntaxTreeNode

    return item.model_copy(update={"nodes": _children(SyntaxTreeNode(_parser().parse(item.text)))})


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default")


def _children(parent: "SyntaxTreeNode") -> list[MarkdownNode]:
    nodes = []
    for node in parent.children:
        if node.type in ("inline", "image"):
            nodes += _children(node)
        elif node.type in ("fence", "code_block"):
            nodes.append(MarkdownNode(tag="pre", text=node.content))
        elif node.type == "link":
            nodes.append(MarkdownNode(tag="a", href=str(node.attrs["href"]), children=_children(node)))
        else:
            text = "" if node.children or node.is_nested else node.content
            nodes.append(MarkdownNode(tag=node.tag or "text", text=text, children=_children(node)))
    return nodes
