import { type Family, when } from "../family.ts";

export const code: Family = {
  name: "code",
  sinks: /(?<![.\w])(?:eval|exec|compile|Function)\(|\bvm\.|runIn\w+Context|\bScript\(|\btimeit\(/,
  names: /expr|formula|rule|condition|filter/i,
  fallback: 0.6,
  payloads({ isPython }) {
    const print = isPython ? "print" : "console.log";
    return [
      { id: "call", value: `${print}("{{canary}}")` },
      // It parses and runs inside single or double quotes.
      { id: "quotes", value: `'+{{canary}}(1)+'"+{{canary}}(1)+"` },
      { id: "single", value: `'+${print}("{{canary}}")+'` },
      { id: "double", value: `"+${print}('{{canary}}')+"` },
      // It holds no word that a blocklist would look for.
      { id: "bare", value: "{{canary}}(1)" },
      ...when(!isPython, { id: "backticks", value: `$\{${print}("{{canary}}")}` }),
    ];
  },
};

export const template: Family = {
  name: "template",
  sinks:
    /Template\(|from_string|render_template_string|\b(?:ejs|pug|nunjucks|[hH]andlebars|_)\.(?:render|compile|template)|[\w)]\.format(?:_map)?\(|\\\{\\\{|\\\$\\\{|<%|eval\(f?['"]{1,3}f|Function\(.{0,80}`/,
  names: /template|tpl|format|fmt|message/i,
  fallback: 0.5,
  payloads({ source }) {
    const format = /[\w)]\.format(?:_map)?\(\s*(?:(\w+)=|\{['"](\w+))?/.exec(source);
    const field = format?.[1] ?? format?.[2] ?? "0";
    return [
      ...when(
        format,
        { id: "globals", value: `{{canary}}{${field}.__init__.__globals__}` },
        { id: "class", value: `{{canary}}{${field}.__class__}` },
      ),
      { id: "product", value: "{{canary}}{{7331*17}} {{canary}}$\u007b7331*19} {{canary}}<%= 7331*23 %>" },
      // Where a template is expected, only a way out of Jinja's sandbox is a fault.
      ...when(/jinja|from_string|render_template_string/i.test(source), {
        id: "escape",
        value: "{{canary}}{{ cycler.__init__.__globals__ }}",
      }),
      { id: "call", value: "{{ {{canary}}(1) }}" },
    ];
  },
};
