function count(node) {
  let total = 0;
  const pending = [node];
  while (pending.length > 0) {
    const replies = pending.pop()?.replies;
    total += 1;
    if (Array.isArray(replies)) for (const reply of replies) pending.push(reply);
  }
  return total;
}

export function threadSize(json) {
  return count(JSON.parse(json));
}
