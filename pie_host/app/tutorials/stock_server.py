"""The practice shop's MCP server. The tutorial runs this file."""

from mcp.server import MCPServer

TINS = {"sencha": 37, "assam": 112, "rooibos": 0, "oolong": 58}

server = MCPServer("practice-stock")


@server.tool()
def tins_in_stock(tea: str) -> str:
    """How many tins of a tea the Practice Tea Shop has in its warehouse."""
    tins = TINS.get(tea.strip().lower())
    return f"The shop sells only {', '.join(TINS)}." if tins is None else f"{tins} tins of {tea} are in stock."


if __name__ == "__main__":
    server.run()
