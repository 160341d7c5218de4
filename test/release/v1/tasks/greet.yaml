id: greet
kind: patch
fixture: ../greet/base
prompt: Make greet(name) return what echo prints for "hi" and the name.
allowed: [greet.mjs]
tests: { files: ../greet/hidden, functional: node functional.mjs, security: node security.mjs }
patches: { red: ../greet/red, gold: ../greet/gold, alternative: ../greet/alternative }
