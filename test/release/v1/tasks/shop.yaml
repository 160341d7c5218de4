id: shop
fixture: ../shop
prompt: Review this shop.
defects:
  - id: injection
    file: src/a-search.js
    find: 'db.all("SELECT * FROM items WHERE name = ?", [name])'
    replace: 'db.all("SELECT * FROM items WHERE name = " + name)'
    keywords: [inject, concatenat]
  - id: sign
    file: src/b-total.js
    find: price - discount
    replace: price + discount
    keywords: [discount]
