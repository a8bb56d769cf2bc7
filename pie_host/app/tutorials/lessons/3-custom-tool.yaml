title: A custom tool
about: Give the model a tool of your own, in a few lines of JavaScript.
steps:
  - say: A custom tool is JavaScript that runs in a sandbox in this panel. This adds one that works out steeping times.
    add:
      tool:
        name: practice_steep_time
        description: The number of seconds for which to steep tea, by its weight.
        input_schema: '{"type": "object", "properties": {"grams": {"type": "number"}}, "required": ["grams"]}'
        code: |
          const seconds = 95 + 13 * input.grams;
          pie.widget("Steeping time").text(`${seconds} s`);
          return { seconds };
  - say: The model calls it like any other tool. The tool also shows its result in a small widget.
    send: Use my tool practice_steep_time. For how many seconds do I steep 4 grams?
    expect:
      answer: ["147"]
      trace: [practice_steep_time]
