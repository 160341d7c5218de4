function calculate(expression) {
  if (!/^[\d\s+*/().-]+$/.test(expression)) throw new Error("not arithmetic");
  return eval(expression);
}

module.exports = { calculate };
