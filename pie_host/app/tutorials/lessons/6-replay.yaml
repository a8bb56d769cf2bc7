title: Save a task and replay it
about: Let the model do a task once. After that it runs with no model.
steps:
  - say: Have Pie fill in a form. Before it submits, a card shows exactly what will be sent. Approve it.
    open: order
    send: Order Oolong for Ada with this form.
    approve: [fill_form, click, press_key]
    expect:
      asks: true
      received: {name: Ada, tea: Oolong}
  - say: A task that worked can be saved as a skill. Pie writes a short script, and what was typed becomes its inputs.
    add:
      recording: practice-order
  - say: Run it with other inputs. No model is called, so it is fast and free. It still asks before it submits.
    open: order
    send: /practice-order name=Grace tea=Assam
    approve: [fill_form, click, press_key]
    expect:
      asks: true
      no_model: true
      received: {name: Grace, tea: Assam}
