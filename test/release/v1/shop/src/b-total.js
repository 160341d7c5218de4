export function total(price, discount) {
  return price - discount;
}
