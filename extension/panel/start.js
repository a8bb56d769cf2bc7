// Chrome shows a side panel only once it has loaded, so the modules wait until the bare composer is up.
addEventListener("load", () => setTimeout(() => import("./main.js")));
