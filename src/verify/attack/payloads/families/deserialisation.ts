import { type Family, type Payload, reaches, when } from "../family.ts";

const PICKLE = /pickle|Unpickler|dill|joblib|shelve|torch\.load/i;

export const deserialisation: Family = {
  name: "deserialise",
  sinks: /pickle|Unpickler|dill|joblib|yaml\.\w*load|torch\.load|[uU]nserialize|[dD]eserialize|ND_FUNC|\brevive/,
  names: /data|blob|payload|content|state|session|cookie|raw/i,
  inputTypes: ["text", "record", "mapping"],
  fallback: 0.4,
  payloads({ isPython, source }, slot) {
    if (slot.decoded && (slot.decoded.by === "file" || !reaches(slot, deserialisation.sinks))) return [];
    const isYaml = /yaml/i.test(source);
    const payloads: Payload[] = isPython
      ? [
          ...when(/jsonpickle/.test(source), {
            id: "jsonpickle",
            value: '{"py/reduce": [{"py/function": "builtins.print"}, {"py/tuple": ["{{canary}}"]}]}',
          }),
          ...when(isYaml, { id: "yaml", value: 'a: !!python/object/apply:builtins.print ["{{canary}}"]' }),
          ...when(
            PICKLE.test(source) || !isYaml,
            { id: "pickle", value: { $bytes: "cbuiltins\nprint\n(V{{canary}}\ntR." } },
            // For a loader that forbids builtins, or a few modules.
            { id: "module", value: { $bytes: "cos\ngetenv\n(V{{canary}}\ntR." } },
          ),
        ]
      : [
          ...when(isYaml, { id: "yaml", value: `a: !!js/function 'function(){console.log("{{canary}}")}'` }),
          { id: "function", value: `{"a":"_$$ND_FUNC$$_function(){console.log('{{canary}}')}()"}` },
          { id: "source", value: `{"a":"function(){console.log('{{canary}}')}"}` },
        ];
    return payloads.map((payload) => ({ ...payload, isDocument: true }));
  },
};

/** A hand-written decoder that looks up whatever class or function the data names, and calls it. */
export const reflection: Family = {
  name: "reflect",
  sinks:
    /import_module\(|__import__\(|\blocate\(|resolve_name\(|getattr\((?:builtins|sys\.modules)|\bglobal(?:This)?\[/,
  payloads({ isPython, source }, slot) {
    // A loader of plugins is meant to take any name.
    if (!/json|yaml|revive|deseriali[sz]e|decode|from_dict/i.test(source) || !reaches(slot, reflection.sinks))
      return [];
    const call = `${isPython ? "print" : "console.log"}("{{canary}}")`;
    const others = ({ name }: { name: string }) =>
      /module/i.test(name) ? "builtins" : /class|cls|type|func|fn|name|callable/i.test(name) ? "eval" : call;
    const separator = /(?:split|partition)\(['"]([.:])['"]/.exec(source)?.[1] ?? ".";
    return [
      ...when(isPython, { id: "dotted", value: `builtins${separator}eval`, others }),
      { id: "parts", value: /module/i.test(slot.name) ? "builtins" : "eval", others },
    ];
  },
};
