import { type Family, type Payload, when } from "../family.ts";

const PICKLE = /pickle|Unpickler|dill|joblib|shelve|torch\.load/i;

export const deserialisation: Family = {
  name: "deserialise",
  cue: /pickle|Unpickler|dill|joblib|yaml\.\w*load|torch\.load|[uU]nserialize|[dD]eserialize|ND_FUNC|\brevive/,
  names: /data|blob|payload|content|state|session|cookie|raw/i,
  kinds: ["text", "record", "mapping"],
  fallback: 0.4,
  payloads({ isPython, source }, slot) {
    if (slot.decoded) return [];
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
