title: An MCP server
about: Connect Pie to another program's tools.
steps:
  - say: An MCP server offers tools from outside the browser. This starts a small one that comes with Pie, and knows the shop's stock.
    add:
      server: practice_stock
  - say: Pie asks before it calls a server's tool. Read the card, and approve it.
    send: Ask the practice_stock server how many tins of Sencha are in stock.
    approve: [practice_stock__tins_in_stock]
    expect:
      answer: ["37"]
      trace: [practice_stock__tins_in_stock]
      asks: true
