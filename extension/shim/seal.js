// The last of the shim's files: the page never sees what they shared.
Reflect.deleteProperty(window, "pieShim");
