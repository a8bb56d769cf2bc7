// Answers the dialogs that Pie's actions cause, which would otherwise freeze the tab.

(() => {
  const { wrap, tell, causeNow } = window.pieShim;

  for (const kind of ["alert", "confirm", "prompt"]) {
    wrap(window, kind, (native, self, args) => {
      const { origin } = causeNow();
      if (origin.kind !== "action") return Reflect.apply(native, self, args);
      const text = String(args[0] ?? "");
      const accepted = kind === "alert" || (kind === "confirm" ? origin.accept === text : origin.reply != null);
      tell("dialog", { kind, text, accepted });
      if (kind === "prompt") return origin.reply ?? null;
      return kind === "confirm" ? accepted : undefined;
    });
  }
})();
