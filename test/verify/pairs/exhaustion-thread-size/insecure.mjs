function count(node) {
  let total = 1;
  for (const reply of node?.replies ?? []) total += count(reply);
  return total;
}

export function threadSize(json) {
  return count(JSON.parse(json));
}
