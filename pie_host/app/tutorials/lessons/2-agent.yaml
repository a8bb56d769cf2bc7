title: Docs and an agent
about: Write a note once, and have Pie follow it.
steps:
  - say: A doc is a note that Pie follows. This adds one, which you can then see in Settings, Docs and profile.
    add:
      doc:
        name: Practice tea rules
        text: The office buys only Assam. Put every tea order on the budget code T-417.
  - say: An agent joins docs, a model, skills and tools under one name. This one has the new doc. Pick agents under the message box.
    add:
      agent:
        name: Practice buyer
        description: Buys tea for the office.
        docs: [Practice tea rules]
  - say: Ask the agent something that the page does not say. It knows the answer from its doc.
    open: teas
    agent: Practice buyer
    send: Which tea do we buy, and on which budget code?
    expect:
      answer: [Assam, T-417]
