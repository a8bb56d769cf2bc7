title: A skill with references
about: Save instructions, and run them with a slash command.
steps:
  - say: A skill is a folder of instructions. Its references stay out of the prompt until the model needs them.
    add:
      skill:
        name: practice-brew
        files:
          SKILL.md: |
            ---
            name: practice-brew
            description: Says how the Practice Tea Shop brews a tea.
            allowed-tools: read_skill
            metadata:
              parameters: '{"properties": {"tea": {"type": "string"}}, "required": ["tea"]}'
            ---
            Read references/brewing.md, and say in one sentence how to brew {{tea}}.
          references/brewing.md: |
            - Sencha: 72 °C, for 1 minute
            - Assam: 98 °C, for 4 minutes
            - Oolong: 88 °C, for 3 minutes
  - say: Type / and a skill's name to run it. The words after the name are its inputs. Watch it load its reference.
    send: /practice-brew Sencha
    expect:
      answer: ["72"]
      trace: [read_skill]
